"""What a Splink user can do with our models, and what becomes of those that release 0.1 trained."""

import csv
import json

import duckdb
import pytest
from splink import DuckDBAPI, Linker
from support import command

from ingest.matching.job import matcher_of
from ingest.matching.model import SHIPPED, Chances, load_model

PAPER = {"title": "Carbon uptake of peatland mosses", "venue": "Bryology Letters", "year": "2020"}
TABLES = {
    "authors": (
        [{"name": "Halloway P", "coauthors": "Ngozi Varga|Tom Eke", "affiliation": "University of Ely", **PAPER}] * 2,
        [
            {"name": name, "coauthors": "Ngozi Varga", "affiliation": "Ely University", **PAPER}
            for name in ("Pia Halloway", "Per Halloway")
        ],
    ),
    "people": ([{"name": "Pia Halloway", "born": "1970-01-02"}], [{"name": "Halloway, Pia", "born": "1970-01-02"}]),
    "grants": (
        [{"title": PAPER["title"], "funder": "Moss Trust"}],
        [{"title": PAPER["title"], "funder": "Moss Trust"}],
    ),
    "publications": ([{"authors": "Halloway P", **PAPER}] * 2, [{"authors": "Pia Halloway", **PAPER, "year": "2021"}]),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_plain_linker_gives_our_weights(tmp_path, kind):
    for name, rows in zip(("incoming", "known"), TABLES[kind], strict=True):
        with (tmp_path / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, ["id", *rows[0]])
            writer.writeheader()
            writer.writerows(row | {"id": f"{name}{n}"} for n, row in enumerate(rows))
    out = tmp_path / "splink"
    assert (
        command("match", kind, tmp_path / "incoming.csv", "--known", tmp_path / "known.csv", "--splink", out).status
        == 0
    )
    backend = DuckDBAPI(duckdb.connect(config={}))
    names = ["records"] if kind == "publications" else ["incoming", "known"]
    tables = [
        backend.register(duckdb.read_parquet(str(out / f"{name}.parquet")).to_arrow_table(), table_name=name)
        for name in names
    ]
    pairs = Linker(tables, out / "model.json").inference.predict().as_record_list()
    theirs = {(pair["unique_id_l"], pair["unique_id_r"]): round(pair["match_weight"], 4) for pair in pairs}
    ours = duckdb.sql(f"select unique_id_l, unique_id_r, weight from '{out / 'weights.parquet'}'").fetchall()
    assert ours and theirs == {(left, right): weight for left, right, weight in ours}
    assert "vega" in (out / "match-weights.html").read_text()


def test_what_a_site_had_taught_release_0_1_carries_over(tmp_path):
    then = json.loads((SHIPPED / "format-1.json").read_text())["authors"]
    then["weights"]["co-authors"]["one shared"] -= 2
    fields = {
        name: {says: Chances.of(weight)._asdict() for says, weight in levels.items()}
        for name, levels in then.pop("weights").items()
    }
    (tmp_path / "authors.json").write_text(json.dumps(then | {"fields": fields, "review_at": 0.1}))
    shipped, ours = (load_model("authors", matcher_of("authors").FIELDS, folder) for folder in (None, tmp_path))
    moved = {key: round(ours.trained[key].weight - chances.weight, 1) for key, chances in shipped.trained.items()}
    assert {key: bits for key, bits in moved.items() if bits} == {("co-authors", "one shared"): -2}
    assert (ours.match_at, ours.review_at) == (shipped.match_at, 0.1)
