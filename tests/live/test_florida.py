"""The Florida example goes through both stores. WHOLE_FLORIDA=1 takes every record, and several minutes."""

import os
import shutil
from pathlib import Path

import pytest
from live import rig
from live.rig import Site

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "florida" / "ingest.toml"
SAMPLE = {
    "departments": "short like '%0000'",
    "sponsors": "Sponsor_ID like '%00'",
    "people": "UFID like '%0'",
    "grants": "AwardID like '%00'",
}


@pytest.fixture(scope="module")
def planned(shared, tmp_path_factory):
    config = EXAMPLE.read_text(encoding="utf-8").replace("../../../shared", shared.as_posix())
    for source, condition in () if os.environ.get("WHOLE_FLORIDA") else SAMPLE.items():
        config = config.replace(f"[sources.{source}]\n", f'[sources.{source}]\nwhere = "{condition}"\n')
    site = Site(tmp_path_factory.mktemp("florida"), {})
    (site.folder / "ingest.toml").write_text(config, encoding="utf-8")
    site.plan()
    return site


@pytest.mark.parametrize("store", ["vivo", "oxigraph"])
def test_the_night_after_is_empty(planned, store, shared, tmp_path):
    site = Site(tmp_path, {})
    shutil.copytree(planned.folder, tmp_path, dirs_exist_ok=True)
    with rig.stand_in(shared) if store == "vivo" else rig.oxigraph() as server:
        rig.point_at(tmp_path / "ingest.toml", server.settings)
        site.run("apply")
        assert len(server.triples()) == len(planned.pending("add.nt")) > 5000
        site.run("nightly")
    assert site.pending("add.nt") + site.pending("retract.nt") + site.pending("feedback.csv")[1:] == []
