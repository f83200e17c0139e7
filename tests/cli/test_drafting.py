import tomllib

import openpyxl
import pytest
from support import command

NAMES = "First Name,Last Name"
JOBS = "Staff No,Dept Code,Job Title,Start Date"
FLORIDA = ("uf-people.txt", "uf-positions.csv.gz")
MANY = "".join(f"{n + 1000},Ann,Lee{n}\n" for n in range(5000))


@pytest.fixture
def draft(tmp_path):
    """Returns the newest source's settings, and what `init` printed."""

    def run(text, name="export.csv", *options):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        result = command("init", tmp_path, "--from", tmp_path / name, *options)
        assert result.status == 0, result
        sources = tomllib.loads((tmp_path / "ingest.toml").read_text(encoding="utf-8"))["sources"]
        return list(sources.values())[-1], result.out

    return run


def proposed(folder, text):
    assert command("-C", folder, "nightly").status == 0
    return (folder / "pending/add.nt").read_text(encoding="utf-8").count(text)


SAFE = {
    "address": (f"{NAMES},Email\nAl,Ames,a@x.edu\nBo,Cole,b@x.edu\n", ["Email"]),
    "number first": (f"{NAMES},Email,Employee #\nAl,Ames,a@x.edu,1\nBo,Cole,b@x.edu,2\n", ["Employee #"]),
    "initials": (f"Valid,{NAMES},KUID\nyes,Al,Ames,71\nno,Bo,Cole,35\n", ["KUID"]),
    "id repeats": (f"id,{NAMES},Email\n7,Al,Ames,a@x.edu\n7,Bo,Cole,b@x.edu\n", ["Email"]),
    "id blank": (f"id,{NAMES},Email\n7,Al,Ames,a@x.edu\nNULL,Bo,Cole,b@x.edu\n", ["Email"]),
    "id counts": (f"id,{NAMES},Email\n1,Al,Ames,a@x.edu\n2,Bo,Cole,b@x.edu\n", ["id"]),
    "id with gaps": (f"id,{NAMES}\n1,Al,Ames\n2,Bo,Cole\n4,Cy,Dee\n", ["id"]),
    "same rows": (f"id,{NAMES}\n7,Al,Ames\n9,Bo,Cole\n 7 ,Al,Ames\n", ["id"]),
    "title and total": (f"Staff list\nAs of,May\n\nStaff No,{NAMES}\n7,Al,Ames\n9,Bo,Cole\nTotal,,2\n", ["Staff No"]),
    "field name in a row": ("Org Code,Org Name,Level\nBOT,Botany,Department\nSCI,Science,Faculty\n", ["Org Code"]),
    "one job each": (f"{JOBS}\n7,BOT,Reader,2019\n9,CHE,Dean,2020\n", ["Staff No", "Dept Code", "Start Date"]),
    "two titles": (
        f"{JOBS}\n7,BOT,Reader,2019\n7,bot,Dean,2019\n9,CHE,Dean,\n",
        ["Staff No", "Dept Code", "Start Date", "Job Title"],
    ),
    "job's own id": (f"id,{JOBS}\nJ7,7,BOT,Reader,2019\nJ3,9,CHE,Dean,2020\n", ["id"]),
    "person's id": ("ID,Unit,Job Title,From\n71,Botany,Reader,2019\n35,Law,Dean,2020\n", ["ID", "Unit", "From"]),
    "terms": ("Staff No,Course Code,Term\n7,BOT101,Fall 2024\n", ["Staff No", "Course Code", "Term"]),
    "doi": ("Title,Authors,DOI\nFens,Al Ames,10.5555/a\nBogs,Al Ames,10.5555/b\n", ["DOI"]),
}
UNSAFE = {
    "names": (f"{NAMES},Phone\nAl,Ames,555-0101\nBo,Cole,555-0102\n", "No header names an identifier"),
    "row number": (f"No,{NAMES}\n1,Al,Ames\n2,Bo,Cole\n", "No header names an identifier"),
    "others'": (f"{NAMES},Dept ID,Manager Email\nAl,Ames,41,m@x.edu\nBo,Cole,17,n@x.edu\n", "No header names"),
    "blank": (f"id,{NAMES}\n7,Al,Ames\n,Bo,Cole\n", "is blank in 1 row, first in row 3"),
    "late repeat": (f"Staff No,{NAMES}\n{MANY}1000,Bo,Cole\n", '"1000" in rows 2 and 5002'),
    "case": (f"NetID,{NAMES}\nab1,Al,Ames\nAB1,Al,Ames\n", "alike but for case or padding"),
    "zeros": (f"Staff No,{NAMES}\n007,Al,Ames\n7,Bo,Cole\n", "alike but for case or padding"),
    "namesakes": (f"Staff No,{NAMES},NetID\n7,Al,Ames,aa\n7,Al,Ames,ab\n", "would make two people"),
    "unknown columns": ("id,Efternamn\n7,Ames\n7,Cole\n", 'differ in "Efternamn"'),
    "some dois": ("Title,Year,DOI\nFens,2020,10.5555/a\nBogs,2021,\n", '["DOI", "Title", "Year"] tells'),
    "header on two lines": (f'"Staff\nNo",{NAMES}\n7,Al,Ames\n7,Bo,Cole\n', '"Staff No" has "7"'),
}


@pytest.mark.parametrize("case", SAFE)
def test_a_safe_key_is_drafted(draft, case):
    text, key = SAFE[case]
    source, said = draft(text)
    assert source["key"] == key and "No safe key" not in said


@pytest.mark.parametrize("case", UNSAFE)
def test_without_a_safe_key_init_says_why(draft, case):
    text, cause = UNSAFE[case]
    source, said = draft(text)
    assert source["key"] == [] and cause in said.partition("No safe key was found")[2]


def test_nothing_is_read_until_there_is_a_key(draft, tmp_path):
    draft(f"id,Badge,{NAMES}\n7,B4,Al,Ames\n7,B9,Al,Cole\n")
    results = [command("-C", tmp_path, name) for name in ("check", "nightly")]
    assert [(result.status, "has no key yet" in result.out) for result in results] == [(1, True), (3, True)]
    assert (tmp_path / "pending/add.nt").read_text() == ""
    config = tmp_path / "ingest.toml"
    config.write_text(config.read_text().replace("key = []", 'key = ["Badge"]'))
    assert proposed(tmp_path, "#familyName") == 2


def test_drafts_of_units_people_and_jobs_run_together(draft, tmp_path):
    draft("Dept Code,Dept Name,Parent\nSCI,Science,\nBOT,Botany,SCI\n", "a.csv")
    people = f"{NAMES},KUID,Roles\nDavid,Ames,71,staff\nDavid,Cole,35,staff\nDavid,Cole,35,alumnus\n"
    assert '3 rows make 2 records. Those that share a key differ only in what is not read: "Roles"' in draft(people)[1]
    jobs = "DEPTID|KUID|JOBCODE|START_DATE|END_DATE|JOBCODE_DESCRIPTION\n"
    jobs += "BOT|71|4|2019-09-01|NULL|Reader\nBOT|71|6|2019-09-01|NULL|Dean\nSCI|35|4|2020-01-01|2021-01-01|Reader\n"
    assert draft(jobs, "b.csv")[0]["columns"] == {
        "organization_id": "DEPTID",
        "person_id": "KUID",
        "start": "START_DATE",
        "end": "END_DATE",
        "title": "JOBCODE_DESCRIPTION",
    }
    assert proposed(tmp_path, "#familyName") == 2
    assert (tmp_path / "pending/add.nt").read_text().count("core#Position>") == 3
    assert "rejected" not in (tmp_path / "pending/problems.csv").read_text()


@pytest.mark.parametrize(
    ("name", "headers", "kind"),
    [
        ("export", f"Staff No,{NAMES},Job Title,Department,From", "people"),
        ("StaffAppointments2024", f"Staff No,{NAMES},Job Title,Department,From", "positions"),
        ("staff", "Staff No,Dept Code,Title,Start,End", "positions"),
        ("export", "Name,Email,Department", "people"),
        ("export", "Dept Code,Name,Email", "organizations"),
        ("export", "Staff No,Committee,Role,From", "memberships"),
        ("export", f"{NAMES},Degree,Institution,Year", "education"),
        ("export", "Name,Award,Year", "awards"),
        ("awards", "Award No,Title,Sponsor,Amount,PI", "grants"),
        ("export", "Staff No,Title,Journal,Year", "publications"),
        ("export", "Course Code,Course Title", "courses"),
    ],
)
def test_the_kind_is_told_by_headers_and_name(draft, name, headers, kind):
    assert draft(f"{headers}\n", f"{name}.csv")[0]["kind"] == kind


def test_values_show_whether_a_column_holds_names_or_keys(draft):
    source, _ = draft('Grant ID,Title,Sponsor,PI,CoPI\nG4,Fens,NSF,71,"35,36"\n')
    assert source["split"] == {"co_investigator_id": ","}
    assert list(source["columns"]) == ["title", "funder", "principal_investigator_id", "co_investigator_id"]


def test_the_key_is_tried_on_the_sheet_that_will_be_read(draft, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Notes on this export"])
    book.create_sheet("Empty")
    staff = book.create_sheet("Current")
    for row in (["Staff in May"], [], ["Staff No", "Surname"], [7, "Ames"], [9.0, "Cole"], ["9", "Cole"]):
        staff.append(row)
    book.save(tmp_path / "hr.xlsx")
    source, said = draft(None, "hr.xlsx")
    assert (source["sheet"], source["key"]) == ("Current", ["Staff No"]) and 'sheet not read: "Sheet"' in said
    assert proposed(tmp_path, "#familyName") == 2


def test_floridas_directory_and_positions(shared, draft):
    people, jobs = (draft(None, shared / "data/sources/spreadsheets" / name) for name in FLORIDA)
    assert (people[0]["kind"], people[0]["key"]) == ("people", ["UFID"]) and "make 1,445 records" in people[1]
    assert (jobs[0]["kind"], jobs[0]["key"]) == ("positions", ["UFID", "DEPTID", "START_DATE", "JOBCODE_DESCRIPTION"])
