"""The example on the University of Florida's real files."""

import gzip
import shutil
from pathlib import Path

from support import Site

EXAMPLE = Path(__file__).parents[2] / "examples/florida/ingest.toml"


def test_the_first_night_loads_the_second_is_empty_and_edits_give_just_those_changes(shared, tmp_path):
    sources = tmp_path / "shared/data/sources"
    shutil.copytree(shared / "data/sources/spreadsheets", sources / "spreadsheets", copy_function=shutil.copyfile)
    (sources / "pubmed").symlink_to(shared / "data/sources/pubmed")
    site = Site(tmp_path / "checkout/examples/florida")
    shutil.copyfile(EXAMPLE, site.folder / "ingest.toml")

    site.night()
    new = {row["kind"]: row["changes"] for row in site.status["open_changes"]}
    untyped = [row for row in site.sheet("problems") if row["problem"] == "its type was refused, so it waits"]
    assert (new["people"], len(untyped)) == (1434, 11)  # their rows give two types
    assert 1500 < new["positions"] <= 1884 and new["publications"] == 84
    assert [site.status["sources"][name]["read"] for name in ("people", "positions", "grants")] == [1880, 39258, 19606]
    assert 4 <= sum(" | author " in line and line.endswith("[profile]") for line in site.said) <= 7
    site.apply()
    assert site.select("?s vivo:relates|obo:RO_0000052|vivo:assignedBy ?x FILTER NOT EXISTS { ?x a ?class }") == []
    assert site.night() == set()

    people, jobs = sources / "spreadsheets/uf-people.txt", sources / "spreadsheets/uf-positions.csv.gz"
    people.write_text(people.read_text().replace("trenz@ufl.edu", "t.renz@ufl.edu"))
    job = b"15020000|00092488|524|FA09|1997-08-08|"
    jobs.write_bytes(gzip.compress(gzip.decompress(jobs.read_bytes()).replace(job + b"NULL", job + b"2015-05-15")))
    assert sorted(line.partition(" | ")[2] for line in site.night()) == [
        "e-mail: trenz@ufl.edu → t.renz@ufl.edu",
        "end: 2015-05-15",
    ]
