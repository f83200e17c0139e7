"""The staging store, its named queries and the accumulators."""

import csv
import io
import shutil
from unittest import mock

import duckdb
import pytest
from lxml import etree
from support import JOBS, STAFF, UNITS, WORKS, Site

from ingest.errors import IngestError
from ingest.staging import editions
from ingest.staging.queries import may_see_adds, named_queries
from ingest.state.nights import Nights

FLAWS = """
:n1 a vivo:Librarian ; rdfs:label "Do, Hanh"@en-US ; vivo:orcidId <http://orcid.org/0000-0002-1825-0097> ; vivo:relatedBy :n9 .
:n2 a foaf:Person ; rdfs:label "Do, H"@en-US ; vivo:orcidId <https://orcid.org/0000-0002-1825-0097> .
:n3 a bibo:Book ; rdfs:label "Reeds"@en-US ; bibo:doi "10.5555/R" .
:n4 a bibo:Book ; rdfs:label "Reeds."@en-US ; bibo:doi "doi:10.5555/r" .
:n5 a vivo:DateTimeValue .
"""
TITLE = "Carbon storage by mosses in drained fens"
# For each query: the columns to look at, and the rows expected.
EXPECTED = {
    "changes-for-person": ("label type", [("Pell, Osric", "remove")] * 2 + [("Quaye, Mirela", "update")]),
    "dangling-links": ("target", [("n9",)]),
    "duplicate-people": ("shared count", [("0000-0002-1825-0097", "2")]),
    "duplicate-works": ("count", [("2",)]),
    "entities-by-source": (
        "source entities",
        [("grants", "1"), ("jobs", "1"), ("staff", "1"), ("units", "2"), ("works", "1")],
    ),
    "grants-by-funder": ("funder grants total", [("Wetland Council", "1", "1200")]),
    "orphaned-nodes": ("node", [("n5",)]),
    "output-by-unit-and-year": ("unit year works", [("Botany", "2021", "1")]),
    "pending-changes": (
        "type kind sources",
        [("remove", "people", "staff"), ("update", "people", "staff"), ("remove", "positions", "jobs")],
    ),
    "people-without-position": ("label", [("Do, H",), ("Do, Hanh",)]),
    "retractions-by-source": ("source kind changes", [("staff", "people", "2"), ("jobs", "positions", "1")]),
    "works-by-person": ("label year title venue", [("Quaye, Mirela", "2021", TITLE, "Field Notes")]),
    "works-without-local-author": ("title", [("Reeds",), ("Reeds.",)]),
}
CONTAINED = {
    "entities-by-class": ("class count", ("core#Authorship", "2")),
    "triples-by-property": ("property adds retractions", ("ns#title", "1", "2")),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    grants = "id,title,funder,amount\n1,Rewetting the fens,Wetland Council,1200\n"
    site = Site(
        tmp_path_factory.mktemp("staging"), seed=FLAWS, units=UNITS, staff=STAFF, jobs=JOBS, works=WORKS, grants=grants
    ).settle()
    site.change("staff", "Lecturer", "Reader").drop("staff", 2).drop("jobs", "J2").night()
    return site


def rows(site, query, columns, *options):
    found = csv.DictReader(io.StringIO(site.run("query", query, "--format", "csv", *options)))
    return [tuple(row[column].rpartition("/")[2] for column in columns.split()) for row in found]


def test_every_named_query_finds_what_it_says(site):
    assert {*EXPECTED, *CONTAINED} == set(named_queries())
    assert {name: rows(site, name, columns) for name, (columns, _) in EXPECTED.items()} == {
        name: found for name, (_, found) in EXPECTED.items()
    }
    assert all(row in rows(site, name, columns) for name, (columns, row) in CONTAINED.items())


def test_a_value_given_to_a_query_stays_text(site):
    assert rows(site, "changes-for-person", "what", "--set", "name=quaye") == [("title: Lecturer → Reader",)]
    assert rows(site, "changes-for-person", "what", "--set", 'name=" } \\ #') == []


def test_staging_is_production_with_the_pending_changes_and_follows_verdicts(site, tmp_path):
    site, titles = site.copy(tmp_path / "copy"), "SELECT ?t { ?n vcard:title ?t } ORDER BY ?t"
    assert rows(site, titles, "t") == [("Reader",)]
    assert rows(site, "SELECT ?t { GRAPH ingest:retractions { ?n vcard:title ?t } } ORDER BY ?t", "t") == [
        ("Lecturer",),
        ("Professor",),
    ]
    site.run("reject", "--type", "remove")
    assert rows(site, titles, "t") == [("Professor",), ("Reader",)]
    site.apply()
    assert rows(site, titles, "t") == [("Professor",), ("Reader",)] and rows(site, "pending-changes", "id") == []


def test_staging_kept_up_past_a_killed_night_equals_staging_built_anew(site, tmp_path):
    site = site.copy(tmp_path / "copy")
    site.apply().change("staff", "555-0101", "555-0199")
    with mock.patch.object(Nights, "publish", side_effect=IngestError("killed")):
        site.run("nightly", expect=1)
    assert rows(site, "SELECT ?phone { ?n vcard:telephone ?phone }", "phone") == [("555-0101",)]
    site.edit(":n5 a vivo:DateTimeValue")
    site.change("staff", "555-0199", "555-0111").night()
    everything = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
    kept_up = sorted(rows(site, everything, "g s p o"))
    shutil.rmtree(site.folder / "cache")
    site.night()
    assert sorted(rows(site, everything, "g s p o")) == kept_up


def test_many_adds_get_their_own_graph_when_a_query_may_see_it(site, tmp_path, monkeypatch):
    monkeypatch.setattr(editions, "MANY_ADDS", 0)
    site = site.copy(tmp_path / "copy")
    shutil.rmtree(site.folder / "cache")  # an edition with the graph would hand it on
    site.change("staff", "Reader", "Dean").night()
    made = set(site.folder.glob("cache/staging-*"))
    assert rows(site, "changes-for-person", "what", "--set", "name=quaye") == [("title: Lecturer → Dean",)]
    assert rows(site, "SELECT ?t { ?n vcard:title ?t }", "t") == [("Dean",)]
    assert set(site.folder.glob("cache/staging-*")) == made
    assert rows(site, "SELECT ?t { GRAPH ingest:adds { ?n vcard:title ?t } }", "t") == [("Dean",)]
    assert set(site.folder.glob("cache/staging-*")) != made


@pytest.mark.parametrize(
    "query",
    [
        "ASK { graph?g { ?s ?p ?o } }",
        "ASK FROM <urn:vivo-ingest:adds> { ?s ?p ?o }",
        "PREFIX my: <urn:vivo-ingest:ad> ASK { GRAPH my:ds { ?s ?p ?o } }",
        "ASK { GRAPH ingest:ontology { ?s ?p ?o } GRAPH # ingest:ontology {\n ingest:adds { ?s ?p ?o } }",
    ],
)
def test_every_way_of_reading_the_adds_is_noticed(query):
    assert may_see_adds(query)


def test_a_query_can_come_from_a_file_and_a_bad_one_gets_a_message(site, tmp_path):
    (tmp_path / "ask.rq").write_text("ASK { ?work bibo:doi '10.5555/w1' }")
    assert site.run("query", tmp_path / "ask.rq").split() == ["ANSWER", "true"]
    assert "not a SPARQL query" in site.run("query", "DELETE WHERE { ?s ?p ?o }", expect=2)
    assert 'Did you mean "orphaned-nodes"' in site.run("query", "orphan-nodes", expect=2)


def test_accumulators_are_listed_and_exported(site, tmp_path):
    assert {row["name"]: row["rows"] for row in site.json("accumulators")} == {
        "grants": 1, "journals": 1, "organizations": 3, "people": 4, "publications": 3
    }  # fmt: skip
    people = {row["name"]: row for row in csv.DictReader(io.StringIO(site.run("accumulators", "people")))}
    assert [people["Quaye, Mirela"][column] for column in ("email", "unit_names", "venues")] == [
        "mq@example.edu",
        "Botany",
        "Field Notes",
    ]
    works = etree.fromstring(site.run("accumulators", "publications", "--format", "xml").encode())
    assert works.xpath("record/authors/text()") == ["Quaye, Mirela", "Brandt, Ilse"]
    site.run("accumulators", "journals", "--out", tmp_path / "journals.parquet")
    assert duckdb.sql(f"select issn from '{tmp_path}/journals.parquet'").fetchall() == [(["1234-5679"],)]


def test_a_sites_own_accumulator_sees_production_only(site, tmp_path):
    site = site.copy(tmp_path / "copy")
    (site.folder / "accumulators").mkdir()
    (site.folder / "accumulators/titles.rq").write_text("# Job titles.\nSELECT ?title { ?node vcard:title ?title }")
    assert site.run("accumulators", "titles").split() == ["title", "Lecturer", "Professor"]
