"""A week at a small university, through the command line: a lived-in VIVO, an HR workbook, a database and two exports."""

import csv
import datetime
import json
import sqlite3
from contextlib import closing

import openpyxl
import pyoxigraph
import pytest
from live.rig import NAMESPACE, Site, point_at
from support import ALL_PREFIXES, TURTLE_PREFIXES

LOCAL = "https://vivo.example.edu/ontology/"
LIVED_IN = f"""{TURTLE_PREFIXES} @prefix local: <{LOCAL}> .
:n10 a vivo:University ; rdfs:label "Fenland University"@en-US ; obo:BFO_0000051 :n11 .
:n11 a vivo:AcademicDepartment ; rdfs:label "Department of Botany"@en-US ; obo:BFO_0000050 :n10 ; vivo:relatedBy :n23 .

:n20 a vivo:FacultyMember ; rdfs:label "Quaye, Mirela"@en-US ; vivo:overview "I study peat."@en-US ;
    local:networkId "mquaye" ; obo:ARG_2000028 :n21 ; vivo:relatedBy :n23, :n51 .
:n21 a vcard:Individual ; obo:ARG_2000029 :n20 ; vcard:hasName :n22 ; vcard:hasEmail :n26 .
:n22 a vcard:Name ; vcard:givenName "Mirela"@en-US ; vcard:familyName "Quaye"@en-US .
:n26 a vcard:Email, vcard:Work ; vcard:email "mquaye@example.edu" .
:n23 a vivo:FacultyPosition ; rdfs:label "Professor"@en-US ; vivo:relates :n20, :n11 ; vivo:dateTimeInterval :n24 .
:n24 a vivo:DateTimeInterval ; vivo:start :n25 .
:n25 a vivo:DateTimeValue ; vivo:dateTime "2012-01-01T00:00:00"^^xsd:dateTime ; vivo:dateTimePrecision vivo:yearPrecision .

:n30 a vivo:FacultyMember ; rdfs:label "Pell, Osric" ; obo:ARG_2000028 :n31 .
:n31 a vcard:Individual ; obo:ARG_2000029 :n30 ; vcard:hasName :n32 ; vcard:hasTitle :n33 .
:n32 a vcard:Name ; vcard:givenName "Osric" ; vcard:familyName "Pell" .
:n33 a vcard:Title ; vcard:title "Keeper of the Herbarium"@en-US .

# Not the Tobias Marsh whom HR has.
:n40 a vivo:EmeritusFaculty ; rdfs:label "Marsh, Tobias"@en-US ; vivo:overview "Retired in 1998."@en-US ; obo:ARG_2000028 :n41 .
:n41 a vcard:Individual ; obo:ARG_2000029 :n40 ; vcard:hasName :n42 .
:n42 a vcard:Name ; vcard:givenName "Tobias"@en-US ; vcard:familyName "Marsh"@en-US .

:n50 a bibo:AcademicArticle ; rdfs:label "Carbon loss from drained fens"@en-US ; bibo:doi "10.5555/fen.1"@en-US ; vivo:relatedBy :n51 .
:n51 a vivo:Authorship ; vivo:relates :n50, :n20 .
"""
SHAPES = f"""{TURTLE_PREFIXES} @prefix local: <{LOCAL}> . @prefix sh: <http://www.w3.org/ns/shacl#> .
ingest:people ingest:identifiedBy "netid" ; sh:property
    [ sh:name "netid" ; sh:path local:networkId ; ingest:value "exact" ; sh:maxCount 1 ] ,
    [ sh:name "office" ; sh:path local:office ; sh:maxCount 1 ] .
"""
CONFIG = f"""namespace = "{NAMESPACE}"

[sources.units]
kind = "organizations"
path = "hr.xlsx"
sheet = "Units"
columns = {{ id = "Code", name = "Unit", parent_id = "Reports To", type = "Type" }}

[sources.staff]
kind = "people"
path = "hr.xlsx"
key = ["Employee No"]
columns = {{ given_name = "First Name", family_name = "Last Name", netid = "NetID", email = "E-mail", title = "Job", office = "Office" }}
constants = {{ type = "Faculty Member" }}

[sources.jobs]
kind = "positions"
path = "hr.xlsx"
key = ["Employee No", "Dept", "From"]
columns = {{ person_id = "Employee No", organization_id = "Dept", title = "Job", start = "From" }}
absent = "end"

[sources.grants]
kind = "grants"
database = "sqlite:///grants.db"
query = "select no as id, title, sponsor, total as amount, pi as pi_id from awards where status = 'awarded'"

[sources.pubmed]
format = "pubmed"
path = "pubmed.xml"

[sources.openalex]
format = "openalex"
path = "openalex.json"
"""
UNITS = {
    "U": ["Fenland University", None, "University"],
    "BOT": ["Department of Botany", "U", "Academic Department"],
    "ZOO": ["Department of Zoology", "U", "Academic Department"],
    "LIB": ["University Library", "U", "Library"],
}
HEADERS = ["Employee No", "First Name", "Last Name", "NetID", "Job", "Dept", "E-mail", "From", "Office", "Salary"]
STAFF = [
    (1001, "Mirela", "Quaye", "mquaye", "Professor", "BOT"),
    (1002, "Osric", "Pell", "opell", "Senior Lecturer", "BOT"),
    (1003, "Tobias", "Marsh", "tmarsh", "Research Fellow", "ZOO"),
    (1004, "Żaneta", "Øvrebø", "zovrebo", "Lecturer", "BOT"),
    (1005, "Hanh", "Do", "hdo", "Lecturer", "ZOO"),
    (1006, "Lirong", "Ma", "lma", "Professor", "ZOO"),
    (1007, "Pia", "Halloway", "phalloway", "Librarian", "LIB"),
    (1008, "Idris", "Okonedo", "iokonedo", "Lecturer", "ZOO"),
    (1009, "Signe", "Varga", "svarga", "Lecturer", "BOT"),
    (1010, "Caspar", "Lindqvist", "clindqvist", "Reader", "BOT"),
    (1011, "Noor", "Tremaine", "ntremaine", "Reader", "BOT"),
    (1012, "Ewan", "Abara", "eabara", "Lecturer", "ZOO"),
]
SALARY = 51_234_567
BOTANY, ZOOLOGY, LIBRARY = (f"{UNITS[code][0]}, Fenland University" for code in ("BOT", "ZOO", "LIB"))
FENS = (
    "Carbon loss from drained fens",
    "10.5555/fen.1",
    [("Mirela", "Quaye", BOTANY), ("Rufus", "Ilesanmi", "Harrow Institute")],
)
NEWTS = ("Newts cross roads at night", "10.5555/fen.2", [("Hanh", "Do", ZOOLOGY), ("Idris", "Okonedo", ZOOLOGY)])
HERBARIUM = ("Cataloguing a herbarium", "10.5555/fen.3", [("Pia", "Halloway", LIBRARY), ("Osric", "Pell", BOTANY)])


def pubmed(*works):
    def article(pmid, title, doi, authors):
        byline = "".join(
            f"<Author><LastName>{family}</LastName><ForeName>{given}</ForeName>"
            f"<AffiliationInfo><Affiliation>{place}</Affiliation></AffiliationInfo></Author>"
            for given, family, place in authors
        )
        return f"""
            <PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>
            <Journal><JournalIssue><PubDate><Year>2025</Year></PubDate></JournalIssue><Title>Fen Studies</Title></Journal>
            <ArticleTitle>{title}.</ArticleTitle><ELocationID EIdType="doi">{doi}</ELocationID>
            <AuthorList>{byline}</AuthorList></Article></MedlineCitation></PubmedArticle>"""

    return (
        f"<PubmedArticleSet>{''.join(article(n, *work) for n, work in enumerate(works, 90000001))}</PubmedArticleSet>"
    )


def openalex(*works):
    results = [
        {
            "id": f"https://openalex.org/W{number}",
            "doi": f"https://doi.org/{doi.upper()}",
            "title": title,
            "type": "article",
            "publication_date": "2025-03-14",
            "primary_location": {"source": {"display_name": "Fen Studies", "type": "journal"}},
            "authorships": [
                {"author": {"display_name": f"{given} {family}"}, "raw_affiliation_strings": [place]}
                for given, family, place in authors
            ],
        }
        for number, (title, doi, authors) in enumerate(works, 1)
    ]
    return json.dumps({"results": results})


class University:
    """The feeds, which a day may edit, and what production holds."""

    def __init__(self, folder, server):
        self.server, self.site, self.units = server, Site(folder, server.settings), dict(UNITS)
        self.staff = {
            row[0]: dict(
                zip(
                    HEADERS,
                    [*row, f"{row[3]}@example.edu", datetime.date(2012 + n, 9, 1), f"B{n}", SALARY],
                    strict=True,
                )
            )
            for n, row in enumerate(STAFF)
        }
        (folder / "ontology").mkdir()
        files = {
            "ingest.toml": CONFIG,
            "ontology/local.ttl": SHAPES,
            "pubmed.xml": pubmed(FENS, NEWTS),
            "openalex.json": openalex(NEWTS, HERBARIUM),
        }
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        point_at(folder / "ingest.toml", server.settings)
        self.save_workbook(self.staff.values())
        self.in_grants_office("""
            create table awards (no, title, sponsor, total, pi, status);
            insert into awards values ('G1', 'Newt corridors', 'Wetland Trust', 80000, 1005, 'awarded'),
                ('G2', 'Rewetting peat', 'Wetland Trust', 250000, 1001, 'submitted')""")
        # Oxigraph's parser puts tags in lower case, and VIVO's forms do not.
        quads = pyoxigraph.parse(LIVED_IN, pyoxigraph.RdfFormat.TURTLE)
        server.change(add=[f"{quad.triple} .".replace("@en-us", "@en-US") for quad in quads])
        self.lived_in, self.today = server.triples(), datetime.datetime.now(datetime.UTC).date()

    def save_workbook(self, staff):
        book = openpyxl.Workbook()
        for row in [["HR extract"], [], HEADERS, *(list(person.values()) for person in staff)]:
            book.active.append(row)
        units = book.create_sheet("Units")
        for row in [["Code", "Unit", "Reports To", "Type"], *([code, *unit] for code, unit in self.units.items())]:
            units.append(row)
        book.save(self.site.folder / "hr.xlsx")

    def in_grants_office(self, script):
        with closing(sqlite3.connect(self.site.folder / "grants.db")) as database:
            database.executescript(script)

    def night(self, *options, status=0, staff=None):
        """Returns what it printed. Production must not notice."""
        self.save_workbook(self.staff.values() if staff is None else staff)
        before = self.server.triples()
        printed = self.site.run("nightly", *options, status=status)
        assert self.server.triples() == before
        return printed

    def apply(self):
        """Approves and writes everything. Returns the triples that production gained and lost."""
        before = self.server.triples()
        self.site.run("approve", "--all")
        self.site.run("apply")
        after = self.server.triples()
        return after - before, before - after

    def select(self, variables, pattern):
        """Sorted rows of plain text; bare values if there is one variable."""
        store = pyoxigraph.Store()
        store.load("\n".join(self.server.triples()), pyoxigraph.RdfFormat.N_TRIPLES)
        found = store.query(f"SELECT {variables} {{ {pattern} }}", prefixes=ALL_PREFIXES | {"local": LOCAL})
        rows = sorted(tuple(term.value if term else "" for term in row) for row in found)
        return rows if " " in variables else [row[0] for row in rows]

    def account(self, netid):
        """The one profile that VIVO lets this account edit. It looks for an untagged string."""
        (person,) = self.select("?person", f'?person local:networkId "{netid}"')
        return f"<{person}>"

    def card(self, person, path):
        return self.select("?value", f"{person} obo:ARG_2000028/{path} ?value")

    def positions(self, person):
        """Unit, title and whether it has ended."""
        return self.select(
            "?unit ?title (IF(BOUND(?end), 'ended', 'open') AS ?state)",
            f"""{person} vivo:relatedBy ?job . ?job rdfs:label ?title ; vivo:relates [ obo:BFO_0000050 [] ; rdfs:label ?unit ] .
                OPTIONAL {{ ?job vivo:dateTimeInterval/vivo:end/vivo:dateTime ?end }}""",
        )

    def works(self, person):
        return self.select(
            "?title",
            f"{person} vivo:relatedBy [ a vivo:Authorship ; vivo:relates [ bibo:doi [] ; rdfs:label ?title ] ]",
        )

    def grants(self, person):
        return self.select("?title", f"{person} obo:RO_0000053/vivo:relatedBy [ a vivo:Grant ; rdfs:label ?title ]")


def monday_adopts_what_vivo_has(u):
    u.site.run("check")
    u.night()
    questions = {
        row["name"]: row for row in csv.DictReader(line.lstrip("\ufeff") for line in u.site.pending("questions.csv"))
    }
    assert {name: row["field"] for name, row in questions.items()} == {"Pell, Osric": "title", "Marsh, Tobias": "type"}
    u.site.run("decide", questions["Pell, Osric"]["id"], "vivo")
    gained, lost = u.apply()

    assert not lost and not any(str(SALARY) in triple or '"1005"' in triple for triple in gained)
    assert u.select("?name", "?p a vivo:FacultyMember ; rdfs:label ?name") == sorted(
        f"{family}, {given}" for _, given, family, *_ in STAFF if family != "Marsh"
    )
    assert [u.account(netid) for netid in ("mquaye", "opell", "tmarsh")] == [f"<{NAMESPACE}n{n}>" for n in (20, 30, 40)]
    assert u.select("?office", ":n30 local:office ?office") == ["B1"]
    assert u.card(":n30", "vcard:hasTitle/vcard:title") == ["Keeper of the Herbarium"]
    assert u.positions(":n20") == [("Department of Botany", "Professor", "open")]
    assert u.select("?doi ?pmid", "?work bibo:doi ?doi OPTIONAL { ?work bibo:pmid ?pmid }") == [
        (FENS[1], "90000001"),
        (NEWTS[1], "90000002"),
        (HERBARIUM[1], ""),
    ]
    assert u.select("?rank", ":n51 vivo:rank ?rank") == ["1"] and u.works(":n20") == [FENS[0]]
    assert u.select("?name", ":n50 vivo:relatedBy/vivo:relates/vcard:hasName/vcard:familyName ?name") == ["Ilesanmi"]
    assert u.works(u.account("hdo")) == [NEWTS[0]] and u.grants(u.account("hdo")) == ["Newt corridors"]
    assert u.grants(":n20") == []


def tuesday_has_a_rename_and_a_wrong_match_put_right(u):
    pia = u.account("phalloway")
    u.staff[1007] |= {"Last Name": "Brandt", "NetID": "pbrandt"}
    assert u.site.run("why", "staff:1003").startswith(f"{NAMESPACE}n40\n")
    u.site.run("split", "n40", "staff:1003")
    u.night()
    u.apply()

    assert u.account("pbrandt") == pia and u.select("?id", f"{pia} local:networkId ?id") == ["pbrandt"]
    assert u.select("?name", f"{pia} rdfs:label ?name") == ["Brandt, Pia"]
    assert u.card(pia, "vcard:hasName/vcard:familyName") == ["Brandt"] and u.works(pia) == [HERBARIUM[0]]
    emeritus = tuple(f"<{NAMESPACE}n{n}>" for n in (40, 41, 42))
    assert {triple for triple in u.server.triples() if any(node in triple for node in emeritus)} == {
        triple for triple in u.lived_in if triple.startswith(emeritus)
    }
    assert u.positions(u.account("tmarsh")) == [("Department of Zoology", "Research Fellow", "open")]


def wednesday_has_a_departure_and_an_edit_in_vivo(u):
    hanh, lirong = u.account("hdo"), u.account("lma")
    u.server.change([f'{lirong} <{LOCAL}office> "B5"@en-US .'], [f'{lirong} <{LOCAL}office> "Field station"@en-US .'])
    record = u.staff.pop(1005)
    u.night()
    u.apply()

    assert u.select("?type", f"{hanh} a ?type") == [ALL_PREFIXES["foaf"] + "Person"]
    assert u.select("?name", f"{hanh} rdfs:label ?name") == ["Do, Hanh"]
    assert u.select("?value", f"{hanh} local:networkId|local:office ?value") == u.card(hanh, "vcard:hasEmail") == []
    assert u.positions(hanh) == [("Department of Zoology", "Lecturer", "ended")]
    assert u.works(hanh) == [NEWTS[0]] and u.grants(hanh) == ["Newt corridors"]
    assert u.select("?office", f"{lirong} local:office ?office") == ["Field station"]
    assert any("Field station" in row for row in u.site.pending("feedback-staff.csv"))
    return hanh, record


def thursday_holds_an_empty_feed_while_the_others_go_on(u):
    u.in_grants_office("update awards set status = 'awarded'")
    printed = u.night(status=3, staff=[])
    _, lost = u.apply()

    assert "staff is held" in printed and "jobs is held" in printed
    assert not lost and len(u.select("?end", "[] vivo:end ?end")) == 1
    assert u.grants(":n20") == ["Rewetting peat"]


def friday_has_a_rehire(u, hanh, record):
    u.staff[1005] = record | {"Job": "Senior Lecturer", "From": u.today}
    u.night()
    _, lost = u.apply()

    assert not lost and u.account("hdo") == hanh
    assert u.select("?person", '?person a vivo:FacultyMember ; rdfs:label "Do, Hanh"@en-US') == [hanh.strip("<>")]
    assert u.card(hanh, "vcard:hasEmail/vcard:email") == ["hdo@example.edu"]
    assert u.positions(hanh) == [
        ("Department of Zoology", "Lecturer", "ended"),
        ("Department of Zoology", "Senior Lecturer", "open"),
    ]


def saturday_has_a_reorganisation(u):
    u.units = {"U": UNITS["U"], "LIB": UNITS["LIB"], "BIO": ["School of Biosciences", "U", "School"]}
    for person in u.staff.values():
        if person["Dept"] != "LIB":
            person |= {"Dept": "BIO", "From": u.today}
    assert "nightly --accept jobs" in u.night(status=3)
    u.night("--accept", "jobs")
    u.apply()

    assert u.positions(":n20") == [
        ("Department of Botany", "Professor", "ended"),
        ("School of Biosciences", "Professor", "open"),
    ]
    assert [(unit, state) for unit, _, state in u.positions("[ local:networkId [] ]") if state == "open"] == [
        *[("School of Biosciences", "open")] * 11,
        ("University Library", "open"),
    ]


def sunday_undoes_it(u, friday):
    u.site.run("undo", str(json.loads(u.site.run("history", "--json"))[0]["run"]))
    u.apply()

    assert u.server.triples() == friday
    u.night()
    assert u.site.pending("add.nt") + u.site.pending("retract.nt") + u.site.pending("questions.csv")[1:] == []


@pytest.fixture
def university(request, tmp_path):
    try:
        server = request.getfixturevalue("vivo")
    except pytest.skip.Exception:
        server = request.getfixturevalue("oxigraph")
    return University(tmp_path / "site", server)


def test_a_week(university):
    monday_adopts_what_vivo_has(university)
    tuesday_has_a_rename_and_a_wrong_match_put_right(university)
    leaver = wednesday_has_a_departure_and_an_edit_in_vivo(university)
    thursday_holds_an_empty_feed_while_the_others_go_on(university)
    friday_has_a_rehire(university, *leaver)
    friday = university.server.triples()
    saturday_has_a_reorganisation(university)
    sunday_undoes_it(university, friday)
