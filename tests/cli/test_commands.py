import json
import sqlite3
import subprocess
import sys
import tomllib
from pathlib import Path

import openpyxl
import pytest
import typer
from support import STAFF, Site, command

from ingest import Filter, Workspace
from ingest.cli.app import SECTIONS, app

ROOT = Path(__file__).parents[2]


def test_every_command_has_an_example_in_its_help():
    for name in typer.main.get_command(app).commands:
        assert f"{name}" in command(name, "--help").out.partition("Example: vivo-ingest")[2]


def test_help_and_status_load_no_heavy_library(site):
    site.run("status")
    check = "import sys; from ingest.cli import run; run(sys.argv[1:]); assert not {'duckdb', 'pyarrow', 'splink', 'rdflib'} & set(sys.modules)"
    for arguments in (["--help"], ["status", "-C", site.folder]):
        subprocess.run([sys.executable, "-c", check, *arguments], check=True, capture_output=True)


def test_the_demo_ends_with_changes_pending_and_its_suggestions_work(tmp_path):
    story = command("demo", tmp_path / "demo")
    assert (story.status, story.err) == (0, "")
    status = Workspace(tmp_path / "demo").status()
    assert status["changes"]["pending"] == 7 and status["questions"]["open"] == 2 and status["feedback"] == 1
    suggested = story.out.partition("Try next:")[2].replace("&&", "\n").splitlines()
    for words in (line.split() for line in suggested if "vivo-ingest" in line):
        assert command("-C", tmp_path / "demo", *words[1:]).status == 0
    assert command("demo", tmp_path / "demo").status == 2


def test_init_gives_a_workspace_that_runs_and_never_overwrites(tmp_path):
    folder = tmp_path / "it's [new]"
    assert [
        command(*words).status for words in (["init", folder], ["check", "-C", folder], ["nightly", "-C", folder])
    ] == [0, 0, 0]
    assert (folder / "pending/add.nt").read_text() == "" and command(
        "-C", folder, "status", "--list"
    ).out == "Nothing.\n"
    assert command("init", folder).status == 2


def test_configuration_mistakes_are_reported_together_with_suggestions(tmp_path):
    (tmp_path / "ingest.toml").write_text("""
        langauge = "en"
        [production]
        password = "hunter2"
        [sources.staff]
        kind = "peeple"
        path = "staff.csv"
        [sources.jobs]
        kind = "positions"
        pth = "jobs.csv"
        absent = "delete"
        columns = { titel = "Job" }""")
    result = command("-C", tmp_path, "check")
    assert result.status == 2 and "hunter2" not in result.err
    for expected in (
        "namespace: is missing",
        'langauge: no such setting. Did you mean "language"?',
        "production.password: credentials do not belong",
        'sources.staff.kind: "peeple" is unknown. Did you mean "people"?',
        'sources.jobs.pth: no such setting. Did you mean "path"?',
        "sources.jobs.absent: Input should be 'retract', 'keep' or 'end'",
        'sources.jobs.columns.titel: positions have no such field. Did you mean "title"?',
    ):
        assert expected in result.err


def test_check_reads_each_source_and_changes_nothing(new_site):
    site = new_site(staff=STAFF.replace("phone", "salary"), units="code,name\n1,Botany\n")
    before = set(site.folder.rglob("*"))
    said = site.run("check", expect=1)
    assert (
        "staff: 2 records in 1 file; columns not used: salary" in said and 'units: units.csv has no "id" column' in said
    )
    assert set(site.folder.rglob("*")) == before


def test_commands_say_what_to_do_first(tmp_path):
    assert "vivo-ingest init" in command("-C", tmp_path, "status").err
    assert "vivo-ingest nightly" in Site(tmp_path).run("apply", expect=1)


def test_state_of_a_newer_format_is_refused(site):
    with sqlite3.connect(site.folder / "state/state.sqlite") as connection:
        connection.execute("pragma user_version = 99")
    assert "Upgrade vivo-ingest" in site.run("nightly", expect=1)


def test_convert_prints_triples_and_counts_every_record(tmp_path):
    (tmp_path / "works.csv").write_text('title,year,doi,url\n"Peat\x0cland\x00 carbon",2019,none,n/a\n,2020,,\n')
    result = command("convert", tmp_path / "works.csv", "--kind", "publications", "--report", tmp_path / "report.json")
    assert '"Peatland carbon"@en-US' in result.out and "n/a" not in result.out
    report = json.loads((tmp_path / "report.json").read_text())
    assert [report[count] for count in ("read", "converted", "skipped", "rejected")] == [2, 1, 0, 1]
    assert sorted(problem["level"] for problem in report["problems"]) == ["cleaned", "refused", "refused", "rejected"]


def test_tables_converted_one_by_one_point_at_each_other(tmp_path):
    Site(tmp_path, people=STAFF, positions="id,person_id,organization_id,title\n1,2,BOT,Professor\n")
    people, positions = (command("convert", tmp_path / f"{kind}.csv").out for kind in ("people", "positions"))
    osric = next(line.split()[0] for line in people.splitlines() if "Pell, Osric" in line)
    assert f"core#relates> {osric} ." in positions


def test_diff_writes_both_files(tmp_path):
    (tmp_path / "old.nt").write_text('<urn:a> <urn:p> "1" .\n')
    (tmp_path / "new.ttl").write_text('<urn:a> <urn:p> "2" .\n')
    assert command("diff", tmp_path / "old.nt", tmp_path / "new.ttl", "--out", tmp_path / "out").status == 0
    assert [(tmp_path / "out" / name).read_text() for name in ("retract.nt", "add.nt")] == [
        f'<urn:a> <urn:p> "{n}" .\n' for n in (1, 2)
    ]


def test_the_python_interface_does_what_the_commands_do(new_site):
    workspace = Workspace(new_site(staff=STAFF).folder, who="script")
    assert workspace.nightly()["changes"]["pending"] == 2
    assert workspace.approve(where=Filter(sources=["staff"])) == 2
    assert workspace.apply().written == 2
    assert sorted(row["n"].value for row in workspace.query("SELECT ?n { ?name vcard:familyName ?n }")) == [
        "Pell",
        "Quaye",
    ]


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_package_runs_the_demo_outside_the_checkout(tmp_path, way):
    source = f"git+{ROOT.as_uri()}" if way == "git" else ROOT
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, source], check=True)
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", tmp_path / "installed", *tmp_path.glob("*.whl")], check=True
    )
    script = "import sys; sys.path.insert(0, 'installed'); import ingest.cli as c; assert 'installed' in c.__file__; c.main()"
    for arguments in (["demo"], ["-C", "vivo-demo", "query", "pending-changes"]):
        done = subprocess.run([sys.executable, "-c", script, *arguments], cwd=tmp_path, check=True, capture_output=True)
        assert "Øvrebø" in done.stdout.decode()


def test_the_help_lists_every_command_once():
    assert sorted(name for names in SECTIONS.values() for name in names) == sorted(typer.main.get_command(app).commands)


def test_init_drafts_several_sources_from_one_workbook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = openpyxl.Workbook()
    book.active.append(["Staff No", "Surname", "Job Title", "Dept Code", "Start Date"])
    book.active.append([7, "Quaye", "Reader", "BOT", "2019-09-01"])
    units = book.create_sheet("Units")
    units.append(["Dept Code", "Dept Name"])
    units.append(["BOT", "Botany"])
    book.save("hr.xlsx")
    drafts = [
        ["--sheet", "Units"],
        ["--kind", "people"],
        ["--kind", "positions"],
        ["--kind", "people"],
        ["--kind", "jobs"],
    ]
    assert [command("init", "--from", "hr.xlsx", *options).status for options in drafts] == [0, 0, 0, 2, 2]
    sources = tomllib.loads(Path("ingest.toml").read_text())["sources"]
    assert {name: (source["kind"], source["key"]) for name, source in sources.items()} == {
        "units": ("organizations", ["Dept Code"]),
        "people": ("people", ["Staff No"]),
        "positions": ("positions", ["Staff No", "Dept Code", "Start Date"]),
    }
    assert command("check").status == 0
