"""With no rules written, the findings on the University of Florida's files equal counts made without the product."""

import csv
import gzip
import io
import shutil
from collections import Counter
from pathlib import Path

from support import Site

EXAMPLE = Path(__file__).parents[2] / "examples/florida/ingest.toml"


def test_the_report_has_each_known_fault_once_with_its_count(shared, tmp_path):
    def rows(name):
        content = (shared / "data/sources/spreadsheets" / name).read_bytes()
        text = (gzip.decompress(content) if name.endswith(".gz") else content).decode("latin-1")
        return list(csv.DictReader(io.StringIO(text, newline=None), delimiter="|"))

    def repeats(values):
        return [count for count in Counter(values).values() if count > 1]

    (tmp_path / "shared").symlink_to(shared)
    site = Site(tmp_path / "checkout/examples/florida")
    shutil.copyfile(EXAMPLE, site.folder / "ingest.toml")
    site.run("nightly")
    quality = site.json("quality")

    def found(*cause, measure="count"):
        (row,) = [row for row in quality["findings"] if (row["source"], row["field"], row["rule"]) == cause]
        return row[measure]

    people, grants, sponsors = rows("uf-people.txt"), rows("uf-grants.txt.gz"), rows("uf-sponsors.txt")
    jobs = [row for row in rows("uf-positions.csv.gz") if "LUMP SUM" not in row["JOBCODE_DESCRIPTION"]]
    waiting = {row["key"] for row in site.sheet("problems") if row["problem"] == "its type was refused, so it waits"}
    staff = {row["UFID"] for row in people} - waiting
    assert found("people", "id", "repeated") == len(repeats(row["UFID"] for row in people))
    assert found("grants", None, "mixed") == 4
    assert found("grants", "id", "repeated") + 4 == len(repeats((row["AwardIDType"], row["AwardID"]) for row in grants))
    assert found("sponsors", "name", "duplicate") == sum(
        repeats(" ".join(row["SponsorName"].upper().split()) for row in sponsors)
    )
    assert found("positions", "end", "null marker") == sum(row["END_DATE"] == "NULL" for row in jobs)
    assert found("grants", "award_number", "null marker") == sum(row["SponsorAwardID"] == "NULL" for row in grants)
    strangers = {
        (row["UFID"], row["DEPTID"], row["JOBCODE"], row["START_DATE"]) for row in jobs if row["UFID"] not in staff
    }
    assert found("positions", "person", "reference") == len(strangers) > 30_000
    numbers = {}
    for row in grants:
        numbers.setdefault((row["AwardIDType"], row["AwardID"]), set()).update(
            {row["SponsorAwardID"].strip().upper()} - {"NULL", ""}
        )
    for key in {row["key"] for row in site.sheet("feedback-grants") if row["rule"] == "mixed"}:
        del numbers[tuple(key.split("|"))]  # two grants under one key are not used at all
    junk = sum(len(own) == 1 and not any(map(str.isdigit, min(own))) for own in numbers.values())
    assert found("grants", "award_number", "number") + found("grants", "award_number", "placeholder") == junk
    assert len(quality["findings"]) < 60 and all(row["balanced"] for row in quality["audit"])
