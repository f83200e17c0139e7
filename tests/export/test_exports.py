"""RDF as a source, and the exports, each read back."""

import csv
from pathlib import Path

import pytest
from source_items import counted, items_of, records, written
from support import Site

from ingest.errors import InputError
from ingest.model.shapes.catalog import load_catalog
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.inputs import inputs_of
from ingest.rdf.dumps import read_rdf
from ingest.rdf.reader import as_rows, read_shapes
from ingest.sources.formats.table import read_table
from ingest.staging.export.cerif import write_cerif
from ingest.staging.export.tables import write_tables

SITE = Path(__file__).with_name("site.ttl")
N = "https://vivo.example.edu/individual/"
VIVO = "http://vivoweb.org/ontology/core#"


@pytest.fixture
def rows(db):
    read_rdf(db, SITE, "triples")
    load_catalog(db, load_shapes())
    read_shapes(db, "en-US")
    for kind in load_shapes().kinds.values():
        db.make(f"rows_{kind.name}", as_rows(kind))
    return db


def test_rdf_gives_records_with_their_lists():
    items = items_of("rdf", SITE)
    work = records(items, "publications")[N + "work"]
    assert (work["iri"], work["date"], work["venue"]) == (N + "work", "2019", {"id": N + "journal"})
    assert work["authors"] == [
        {"family_name": "Pell", "given_name": "Osric", "rank": "1"},
        {"id": N + "quaye", "family_name": "Quaye", "given_name": "Mirela", "corresponding": "true", "rank": "2"},
        {"id": N + "science", "group": "Science", "rank": "3"},
    ]
    grant = records(items, "grants")[N + "grant"]
    assert [each["id"] for each in grant["principal_investigators"]] == [N + "quaye"]
    assert (grant["investigators"], grant["organization"]) == ([], [{"id": N + "botany"}])
    assert records(items, "positions")[N + "post"]["start"] == "2015-09"
    assert set(counted(items)) == {"Record"}


def test_rdf_with_its_own_classes_languages_and_blank_nodes(tmp_path):
    path = written(
        tmp_path,
        f"""@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
        <urn:Don> rdfs:subClassOf <{VIVO}FacultyMember> .
        <urn:a> a <urn:Don> ; rdfs:label "Quaye, Mirela" .
        <urn:b> a <{VIVO}Department> ; rdfs:label "Botany"@en , "Pflanzenkunde"@de .
        [] a <{VIVO}Department> ; rdfs:label "Nameless" .""",
        "other.ttl",
    )
    items = items_of("rdf", path, mapping={"language": "de-DE"})
    person = records(items, "people")["urn:a"]
    assert (person["type"], person["name"]) == (VIVO + "FacultyMember", "Quaye, Mirela")
    assert records(items, "organizations")["urn:b"]["name"] == "Pflanzenkunde"
    assert sorted(counted(items)) == ["Record", "Record", "Rejected"]


def test_rdf_without_vivo_types_is_refused(tmp_path):
    with pytest.raises(InputError, match="nothing in it has a VIVO type"):
        items_of("rdf", written(tmp_path, "<urn:a> <urn:b> <urn:c> .", "other.nt"))


def test_cerif_reads_back(rows, tmp_path):
    write_cerif(rows, tmp_path / "out.xml", "en-US")
    items = items_of("cerif", tmp_path / "out.xml")
    assert set(counted(items)) == {"Record"}

    def entity(kind, name):
        return next(fields for fields in records(items, kind).values() if fields.get("iri") == N + name)

    person, work, grant = entity("people", "quaye"), entity("publications", "work"), entity("grants", "grant")
    assert (person["family_name"], person["email"]) == ("Quaye", "mq@example.edu")
    assert (work["title"], work["date"], work["doi"]) == ("=1+1 & <more>", "2019", "10.5555/abc.9")
    assert (work["venue"]["title"], work["venue"]["eissn"]) == ("Field Notes", ["2345-6787"])
    assert [each.get("family_name") or each["group"] for each in work["authors"]] == ["Pell", "Quaye", "Science"]
    assert records(items, "people")[work["authors"][1]["id"]] == person
    assert records(items, "organizations")[grant["funder"]["id"]]["name"] == "Science"
    assert (grant["amount"], grant["award_number"]) == ("1200 EUR", "A-1")
    assert records(items, "grants")[entity("projects", "project")["grants"][0]["id"]] == grant
    assert entity("patents", "patent")["number"] == "EP1"
    assert [each["start"] for each in records(items, "positions").values()] == ["2015-09"]


def test_cerif_leaves_out_values_that_lack_the_form_of_their_element(rows, tmp_path):
    rows.run("""
        update rows_publications set doi = 'n/a', date = 'n/a';
        update rows_people set orcid = 'n/a', scopus_id = ['n/a'];
        update rows_journals set issn = ['n/a'];
        update rows_positions set start = 'n/a'""")
    write_cerif(rows, tmp_path / "out.xml", "en-US")
    text = (tmp_path / "out.xml").read_text(encoding="utf-8")
    assert "n/a" not in text and "2345-6787" in text


@pytest.mark.parametrize("suffix", ["csv", ".parquet"])
def test_tables_have_input_names_as_headers(rows, tmp_path, suffix):
    shapes = load_shapes()
    tables = {}
    for path in write_tables(rows, shapes, tmp_path, suffix):
        headers = read_table(rows, path, "grid").headers
        assert set(headers) <= inputs_of(shapes, shapes.kinds[path.stem]).keys()
        tables[path.stem] = [dict(zip(headers, row[1:], strict=True)) for row in rows.tuples("from grid")]
    (work,) = tables["publications"]
    assert (work["id"], work["iri"], work["venue_id"]) == (N + "work", N + "work", N + "journal")
    assert (work["author_ids"], work["authors.family_name"]) == (f"|{N}quaye|{N}science", "Pell|Quaye")
    assert work["keywords"] == "moss|p(a¦b)"


def test_no_csv_cell_is_a_formula(rows, tmp_path):
    paths = write_tables(rows, load_shapes(), tmp_path, "csv")
    cells = [cell for path in paths for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row]
    assert "'=1+1 & <more>" in cells
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_exported_tables_fed_back_change_only_what_was_edited(rows, tmp_path):
    paths = write_tables(rows, load_shapes(), tmp_path / "tables", "csv")
    feeds = {path.stem: text for path in paths if N in (text := path.read_text(encoding="utf-8"))}
    site = Site(tmp_path / "site", seed=SITE.read_text(encoding="utf-8"), **feeds)
    assert site.is_quiet()
    (change,) = site.change("positions", "Reader", "Professor").night()
    assert "Reader → Professor" in change


def test_what_people_hid_leaves_in_no_format_unless_it_is_asked_for(tmp_path):
    hidden = """
        :post vivo:hideFromDisplay "true" . :b vivo:hideFromDisplay "false" . :leader vivo:hideFromDisplay true .
        :grant vivo:relates :quaye , :botany . :quaye vivo:relatedBy :grant , :post ."""
    site = Site(tmp_path / "site", seed=SITE.read_text(encoding="utf-8") + hidden)
    site.night()

    def exported(format, *options):
        site.run("export", out := tmp_path / f"{format}{len(options)}", "--format", format, *options)
        return out

    triples = exported("nt").read_text(encoding="utf-8")
    assert [name for name in ("post", "period", "start", "b", "leader") if f"<{N}{name}>" in triples] == []
    of_grant = "".join(line for line in triples.splitlines() if f"<{N}grant>" in line)
    assert "botany" in of_grant and "quaye" not in of_grant
    cerif = exported("cerif").read_text(encoding="utf-8")
    assert "Affiliation" not in cerif and cerif.count("<Author>") == 2
    tables = {path.stem: path.read_text(encoding="utf-8") for path in exported("csv").iterdir()}
    assert sorted(kind for kind, text in tables.items() if "quaye" in text) == ["people", "projects"]
    assert len(exported("nt", "--with-hidden").read_text(encoding="utf-8").splitlines()) == len(site.triples())
