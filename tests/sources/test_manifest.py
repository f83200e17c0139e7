"""The public sample files, all the way through `convert`. EVERY_SAMPLE=1 takes all of them instead of one a format."""

import csv
import json
import os
import re

from support import command

NO_RECORDS = re.compile(r"error|not-ris|vocabulary|classes|esearch|bad-token|patents/|spreadsheets/")


def test_samples_convert_and_every_record_is_counted(shared, tmp_path):
    folder, report = shared / "data/sources", tmp_path / "report.json"
    with (folder / "manifest.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if not NO_RECORDS.search(row["path"]) or "bulk-work" in row["path"]]
    if not os.environ.get("EVERY_SAMPLE"):
        rows.sort(key=lambda row: -(folder / row["path"]).stat().st_size)
        rows = {row["path"].partition("/")[0]: row for row in rows if int(row["records"]) > 1}.values()
    assert len(rows) >= 17
    for row in rows:
        result = command("convert", folder / row["path"], "--format", row["path"].partition("/")[0], "--report", report)
        assert result.status == 0, (row["path"], result.err)
        counts = json.loads(report.read_text())
        assert counts["read"] == int(row["records"]) == counts["converted"] + counts["skipped"] + counts["rejected"], (
            row["path"]
        )
        assert counts["converted"] >= 0 and (result.out or not counts["converted"]), row["path"]


def test_the_small_spreadsheets_go_through_a_mapping(shared, new_site):
    site = new_site(staff="id,name,orcid\n1,Michael Conlon,0000-0002-1304-8447\n2,Cynthia Wilson Garvan,\n")
    with (site.folder / "ingest.toml").open("a") as config:
        config.write(f"""
            [sources.awards]
            kind = "awards"
            path = "{shared}/data/sources/spreadsheets/pump-awards.txt"
            key = ["person", "award"]
            [sources.education]
            kind = "education"
            path = "{shared}/data/sources/spreadsheets/pump-education.txt"
            key = ["person", "degree"]
            [sources.teaching]
            kind = "teaching"
            path = "{shared}/data/sources/spreadsheets/pump-teaching.txt"
            key = ["instructor", "course"]
            columns = {{ person_orcid = "instructor", course = "course", start = "start_date", end = "end_date" }}
            [sources.courses]
            kind = "courses"
            path = "{shared}/data/sources/spreadsheets/uf-courses.txt"
            columns = {{ id = "ccn", title = "title" }}""")
    site.night()
    counts = {name: (source["read"], source["converted"]) for name, source in site.status["sources"].items()}
    assert [counts[name] for name in ("awards", "education", "teaching")] == [(2, 2), (2, 2), (1, 1)]
    assert counts["courses"][0] == 6150
    assert '"Phi Beta Kappa (Conlon, Michael - 1975)"' in site.pending(
        "add.nt"
    ) and '"Conlon, Michael: M.S."' in site.pending("add.nt")
