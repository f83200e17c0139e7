"""Mapping a table by configuration, and files as people really save them."""

import datetime
import gzip
import os

import openpyxl
import pytest
from support import command

from ingest.config.model import Source
from ingest.convert import convert_to_graph
from ingest.sources.name_lists import split_people
from ingest.sources.raw_copies import find_files

CLEAN = 'id,title,authors,date,pages\n1,Carbon storage by mosses,"Quaye, Mirela|Brandt, Ilse",2021-03-14,101-18\n'
MESSY = {
    "semicolons": "Works of 2021\n\nID;Title;Authors;Date;Pages\n\n1; Carbon  storage by mosses ;Quaye, Mirela | Brandt, Ilse;14.03.2021;101–118\n",
    "tabs": "\ufeffid\ttitle\tauthors\tdate\tpages\r\n1\tCarbon storage by mosses\tMirela Quaye|Ilse Brandt\t3/14/2021\tpp. 101-118\r\n",
    "zotero": CLEAN.replace("|", "; "),
    "prose": CLEAN.replace("Quaye, Mirela|Brandt, Ilse", "Mirela Quaye and Ilse Brandt"),
    "month name": CLEAN.replace("2021-03-14", "14 Mar 2021"),
}


def converted(path):
    result = command("convert", path, "--kind", "publications")
    assert result.status == 0, result.err
    return result.out


def test_messy_files_give_the_same_triples_as_the_clean_one(tmp_path):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (tmp_path / "zipped.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    for name, text in MESSY.items():
        (tmp_path / f"{name}.csv").write_bytes(text.encode())
    book = openpyxl.Workbook()
    book.active.append(["Id", "Title", "Authors", "Date", "Pages"])
    book.active.append(
        [1, "Carbon storage by mosses", "Quaye, Mirela|Brandt, Ilse", datetime.date(2021, 3, 14), "101-118"]
    )
    book.save(tmp_path / "book.xlsx")
    results = {path.name: converted(path) for path in tmp_path.iterdir()}
    assert "2021-03-14T00:00:00" in results["clean.csv"]
    assert [name for name, triples in results.items() if triples != results["clean.csv"]] == []


@pytest.mark.parametrize(("other", "expected"), [("25/12/2020", "2021-02-01"), ("12/25/2020", "2021-01-02")])
def test_the_order_of_day_and_month_is_settled_by_the_column(tmp_path, other, expected):
    (tmp_path / "works.csv").write_text(f"id,title,date\n1,Mosses,01/02/2021\n2,Reeds,{other}\n")
    assert expected in converted(tmp_path / "works.csv")


def test_where_it_cannot_be_settled_the_message_names_the_setting(new_site):
    site = new_site(works="id,title,date\n1,Mosses,01/02/2021\n")
    site.night(expect=3)
    assert "date_order" in site.status["sources"]["works"]["held"]
    site.settings["works"] = 'date_order = "day-first"'
    assert "Mosses | date: 2021-02-01" in site.feed().night()


def test_columns_keys_constants_nulls_lookups_filters_and_lists(new_site):
    settings = """
        key = ["Campus", "No"]
        columns = { name = "Full name", type = "Grade", phone = "Tel", keywords = "Topics" }
        compute = { email = "lower(Login) || '@example.edu'" }
        constants = { title = "Staff" }
        null = ["n/a"]
        where = "Status <> 'student'"
        split = { keywords = ";" }
        lookups = { type = { path = "grades.csv", values = { L = "Librarian" } } }"""
    staff = """Campus,No,Full name,Login,Grade,Tel,Topics,Status,Salary,Overview
N,1,Mirela Quaye,MQ,F,N/A,peat; mosses,staff,91000,private
S,1,Osric Pell,OP,L,555-0102,,staff,52000,private
S,2,Hanh Do,HD,F,,,student,0,private
S,3,Pia Halloway,,X,,,staff,1,private
"""
    site = new_site(staff=staff, settings={"staff": settings})
    (site.folder / "grades.csv").write_text("code,class\nF,Faculty Member\nL,Postdoc\n")
    assert site.night() == {
        "Quaye, Mirela | person: Quaye, Mirela",
        "Quaye, Mirela | type: Faculty Member",
        "Quaye, Mirela | title: Staff",
        "Quaye, Mirela | e-mail: mq@example.edu",
        "Quaye, Mirela | keywords: peat",
        "Quaye, Mirela | keywords: mosses",
        "Pell, Osric | person: Pell, Osric",
        "Pell, Osric | type: Librarian",
        "Pell, Osric | title: Staff",
        "Pell, Osric | e-mail: op@example.edu",
        "Pell, Osric | phone: 555-0102",
    }
    assert [(row["level"], row["value"]) for row in site.sheet("problems")] == [
        ("refused", "X"),
        ("rejected", ""),
        ("skipped", ""),
    ]


def test_a_mapped_column_that_has_gone_holds_the_source(new_site):
    site = new_site(units="id,Unit name\n1,Botany\n", settings={"units": 'columns = { name = "Unit name" }'}).settle()
    assert site.change("units", "Unit name", "Unit names").night(expect=3) == set()
    assert 'no column "Unit name". Did you mean "Unit names"?' in site.status["sources"]["units"]["held"]


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("parts", {"Chemistry", "Physics"}),
        ("latest", {"Botany", "Physics"}),
        ("updates", {"Plant Sciences", "Chemistry", "Physics"}),
    ],
)
def test_several_files_are_parts_or_the_latest_or_updates(new_site, files, names):
    site = new_site()
    with (site.folder / "ingest.toml").open("a") as config:
        config.write(f'\n[sources.units]\nkind = "organizations"\npath = "units-*.csv"\nfiles = "{files}"')
    (site.folder / "units-1.csv").write_text("id,name\n1,Botany\n3,Physics\n")
    (site.folder / "units-2.csv").write_text("id,name\n1,Plant Sciences\n2,Chemistry\n")
    os.utime(site.folder / "units-2.csv", (0, 0))
    site.night()
    assert {row["name"] for row in site.sheet("changes")} == names


def test_the_latest_file_is_told_by_the_dates_in_the_names(tmp_path):
    def latest(*names):
        for age, name in enumerate(names):
            (tmp_path / name).touch()
            os.utime(tmp_path / name, (100 - age, 100 - age))
        return find_files(tmp_path, Source(path=list(names), files="latest"))[0].name

    assert latest("hr-2024-01-31.csv", "hr-20240201.csv") == "hr-20240201.csv"
    assert latest("hr-20240201T0900.csv", "hr-20240201T1730.csv") == "hr-20240201T1730.csv"
    assert latest("hr.csv", "hr-20240201.csv") == "hr.csv"


def test_et_al_is_an_item_of_its_own():
    assert split_people("Brandt I, Eke T, et al.") == ["Brandt I", "Eke T", "et al."]
    assert split_people("Brandt, Ilse et al") == ["Brandt, Ilse", "et al"]


def test_a_harvests_mistakes_name_the_right_settings(new_site):
    site = new_site()
    with (site.folder / "ingest.toml").open("a") as config:
        config.write("""
            [sources.a]
            format = "pubmed"
            harvest = { query = "moss", token = "abc", url = "http://127.0.0.1:9" }
            [sources.b]
            format = "pubmed"
            absent = "retract"
            harvest = { query = "moss", url = "http://127.0.0.1:9" }""")
    _, token, absent = site.run("check", expect=2).splitlines()
    assert "in token_env" in token and "harvest.unlisted" in absent


def test_pubmed_updates_replace_and_delete_but_absence_removes_nothing(new_site):
    def article(pmid, title):
        return f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"

    def update(name, body):
        (site.folder / name).write_text(f"<PubmedArticleSet>{body}</PubmedArticleSet>")

    site = new_site()
    with (site.folder / "ingest.toml").open("a") as config:
        config.write('\n[sources.pubmed]\nformat = "pubmed"\npath = "*.xml"')
    update("1.xml", article(1, "Mosses") + article(2, "Reeds") + article(3, "Sedges"))
    site.settle()
    (site.folder / "1.xml").unlink()
    update(
        "2.xml",
        article(1, "Growth of <i>Bryum</i> in CO<sub>2</sub>") + "<DeleteCitation><PMID>2</PMID></DeleteCitation>",
    )
    assert site.settle().select("?work bibo:pmid ?id ; rdfs:label ?x") == ["Growth of Bryum in CO2", "Sedges"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Quaye M, Brandt I", 2),
        ("Ann Do, Per Lund and Pia Halloway", 3),
        ("van der Berg, Anna Maria", 1),
        ("Pell, Osric J", 1),
        ("Pell, Osric, Jr.", 1),
        ("Sleep and Health Group", 1),
    ],
)
def test_people_are_split_only_where_it_is_plain(text, count):
    assert len(split_people(text)) == count


def test_spreadsheet_errors_are_refused_and_c_is_not_c_sharp(new_site):
    site = new_site(staff="id,name,title,phone,keywords\n1,Hanh Do,#REF!,5.55E+09,C|C++|C#\n2,#N/A,,,\n")
    assert site.night() == {
        "Do, Hanh | person: Do, Hanh",
        *(f"Do, Hanh | keywords: {word}" for word in ("C", "C++", "C#")),
    }


def test_the_parts_of_a_refused_page_range_keep_their_last_good_values(new_site):
    site = new_site(works="id,title,pages\n1,Mosses,101-18\n2,Reeds,7-9\n").settle()
    assert site.change("works", "101-18", "#N/A").night() == set()
    assert [(row["field"], row["value"]) for row in site.sheet("problems")] == [("pages", "#N/A")]


def test_a_withdrawn_position_that_had_not_begun_is_removed_not_ended(site):
    site.settings["jobs"] = 'absent = "end"'
    site.change("jobs", "2010", str(datetime.date.today().year + 2)).settle().drop("jobs", "J2").night()
    assert [row["type"] for row in site.sheet("changes")] == ["remove"]


def amounts(path, **settings):
    graph, _ = convert_to_graph(path, kind="grants", **settings)
    return {str(value) for _, predicate, value in graph if predicate.endswith("totalAwardAmount")}


def test_the_point_of_a_stored_or_computed_amount_never_groups_thousands(tmp_path):
    def workbook(*cells):
        book = openpyxl.Workbook()
        for row in [("id", "title", "amount"), *((n, f"Fen {n}", cell) for n, cell in enumerate(cells))]:
            book.active.append(row)
        book.save(tmp_path / "grants.xlsx")
        return tmp_path / "grants.xlsx"

    assert amounts(workbook(250.125, 1234.567, "1,000")) == {"250.125", "1234.567", "1000"}
    assert amounts(workbook("250.125", "3.000")) == {"250125", "3000"}
    (path := tmp_path / "grants.json").write_text(
        '[{"id": 1, "title": "Fen", "amount": 250.000}, {"id": 2, "title": "Bog", "amount": "3.000"}]'
    )
    assert amounts(path) == {"250", "3000"}
    (path := tmp_path / "grants.csv").write_text("id,title,amount,total\n1,Fen,250.125,2001\n")
    assert amounts(path) == {"250125"}
    assert amounts(path, compute={"amount": "total::integer / 8"}) == {"250.125"}
