"""What a release has stored opens, whole, in every later one. save_workspace.py shows what each archive holds."""

import shutil
from pathlib import Path

import pytest
from support import Site

from ingest.state.database import FORMAT_VERSION

PENDING = {
    "Quaye, Mirela | e-mail: mq@example.edu → m.quaye@example.edu",
    "Carbon storage by mosses in drained fens | title: Carbon storage by mosses in drained fens → Carbon storage by mosses in rewetted fens",
}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_saved_workspace_opens_whole(version, tmp_path):
    site = Site(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name(f"format-{version}.zip"), tmp_path)

    assert site.json("status")["changes"] == {"pending": 1, "approved": 1, "rejected": 1, "blocked": 0, "applied": 0}
    assert [run["who"] for run in site.json("history")] == ["curator"]
    assert "only acting" in site.run("history", "--decisions", 20)
    assert "run 1" in site.run("why", "staff:1")
    assert any(row["rule"] for row in site.json("why", "staff:1")["values"]) == (version > 1)

    # No entity is made again, and the suppression, the rejection, the answer and the override all hold.
    assert site.night() == PENDING and not site.questions
    assert site.status["changes"]["approved"] == 1
    assert [row["problem"] for row in site.sheet("feedback") if row["key"] == "1"] == ['changed in VIVO to "555-0111"']

    # The ledger still knows what we wrote, and the run can still be reversed.
    (tmp_path / "jobs.csv").write_text("id,person_id,organization_id,title,start,end\nJ2,2,CHE,Professor,2010,\n")
    site.night()
    assert [row["name"] for row in site.sheet("changes") if row["type"] == "remove"] == [
        "Quaye, Mirela: Lecturer, Botany"
    ]
    site.run("undo", 1)
    assert "undo" in {row["type"] for row in site.sheet("changes")}


def test_the_former_holders_of_keys_that_release_0_1_found_reused_keep_their_jobs(tmp_path):
    """A curator has said that Pell's key passed to Do. That Halloway's has passed to Eke was still a question."""
    site = Site(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name("format-1-reused-keys.zip"), tmp_path)
    site.night()
    assert {(row["type"], row["name"]) for row in site.sheet("changes")} == {
        ("new", "Eke, Tom"),
        ("leave", "Halloway, Pia"),
    }
