"""Sources that are not a plain file, and exports that come back as sources."""

import json
import sqlite3
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from support import TURTLE_PREFIXES, command

from ingest.terms import MOST_SPECIFIC_TYPE


def add_source(site, text):
    with (site.folder / "ingest.toml").open("a") as config:
        config.write("\n" + text)


def test_a_database_is_read_by_query(new_site):
    site = new_site()
    with sqlite3.connect(site.folder / "hr.db") as connection:
        connection.executescript("create table unit (code, label); insert into unit values (1, 'Botany')")
    add_source(
        site,
        '[sources.hr]\nkind = "organizations"\ndatabase = "sqlite:///hr.db"\nquery = "select code as id, label as name from unit"',
    )
    assert "1 record" in site.run("check")
    assert site.night() == {"Botany | organization: Botany"}
    (site.folder / "hr.db").unlink()
    assert site.night("--replay") == site.night(expect=3) == {"Botany | organization: Botany"}


def test_inputs_are_joined_summed_and_converted_at_dated_rates_in_sql(new_site):
    site = new_site()
    (site.folder / "paid.csv").write_text(
        "award,title,day,euros\n1,Fen survey,2024-03-01,100\n1,Fen survey,2025-03-01,100\n"
    )
    (site.folder / "rates.csv").write_text("since;rate\n2024-01-01;1.10\n2025-01-01;1.25\n")
    add_source(
        site,
        '''[sources.grants]
        kind = "grants"
        inputs = { paid = "paid.csv", rates = "rates.csv" }
        query = """select award as id, title, min(day) as start, round(sum(euros::decimal * rate::decimal), 2) || ' USD' as amount
            from paid asof join rates on day >= since group by award, title"""''',
    )
    assert {"Fen survey | amount: 235 USD", "Fen survey | start: 2024-03-01"} < site.night()


def test_a_service_is_harvested_for_the_identifiers_in_another_source(new_site):
    class Service(BaseHTTPRequestHandler):
        def do_GET(self):
            body = json.dumps(
                [
                    {
                        "id": "x",
                        "title": "Carbon storage by mosses",
                        "doi": self.path[1:].replace("%2F", "/"),
                        "volume": "14",
                    }
                ]
            )
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    site = new_site(works="id,title,doi\n1,Carbon storage by mosses,10.5555/w1\n")
    with HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        add_source(
            site,
            f"""[sources.details]
            kind = "publications"
            format = "json"
            harvest = {{ url = "http://127.0.0.1:{server.server_port}/{{id}}", ids_from = "works.doi", retries = 0 }}""",
        )
        said = site.night()
        server.shutdown()
    assert "Carbon storage by mosses | volume: 14" in said and site.status["changes"]["pending"] == 1
    assert site.night(expect=3) == said


def test_another_package_can_offer_a_format(new_site, tmp_path, monkeypatch):
    (tmp_path / "almanac").mkdir()
    (tmp_path / "almanac/__init__.py").write_text(
        "from ingest.sources.formats import Format\nFORMAT = Format('almanac.reader', kind='organizations')"
    )
    (tmp_path / "almanac/reader.py").write_text(
        "from ingest.sources.record import Record\n"
        "def read(path): return (Record('organizations', name, 'a line', {'name': name}) for name in path.read_text().split())"
    )
    (tmp_path / "almanac-1.dist-info").mkdir()
    (tmp_path / "almanac-1.dist-info/METADATA").write_text("Name: almanac\nVersion: 1\n")
    (tmp_path / "almanac-1.dist-info/entry_points.txt").write_text("[vivo_ingest.formats]\nalmanac = almanac:FORMAT\n")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    site = new_site()
    (site.folder / "units.txt").write_text("Botany")
    add_source(site, '[sources.units]\nformat = "almanac"\npath = "units.txt"')
    assert site.night() == {"Botany | organization: Botany"}


def test_a_draft_from_a_table_runs_as_it_is(tmp_path):
    (tmp_path / "HR export.csv").write_text(
        "Staff No;Surname;First Name;Work E-Mail;Salary\n7;Quaye;Mirela;NULL;91000\n8;Pell;Osric;op@example.edu;52000\n"
    )
    assert command("init", tmp_path, "--from", tmp_path / "HR export.csv").status == 0
    assert command("-C", tmp_path, "nightly").status == 0
    added = (tmp_path / "pending/add.nt").read_text()
    assert '"Quaye, Mirela"' in added and "op@example.edu" in added and "91000" not in added
    assert '# not read: "Salary"' in (tmp_path / "ingest.toml").read_text()


def test_exports_are_staging_or_production_and_tables_can_be_fed_back(site, tmp_path):
    site.change("staff", "Lecturer", "Reader").night()
    for name, options in (
        ("staging.nt", []),
        ("production.nt", ["--production"]),
        ("cerif.xml", ["--format", "cerif"]),
    ):
        site.run("export", tmp_path / name, *options)
    assert ["Reader" in (tmp_path / name).read_text() for name in ("staging.nt", "production.nt")] == [True, False]
    assert "<FamilyNames>Quaye</FamilyNames>" in (tmp_path / "cerif.xml").read_text()
    site.run("export", tmp_path / "tables", "--format", "csv", "--production")
    feeds = {path.stem: path.read_text(encoding="utf-8-sig") for path in (tmp_path / "tables").iterdir()}
    other = type(site)(tmp_path / "other", production='kind = "dump"\npath = "../production.nt"', **feeds)
    assert other.is_quiet()
    assert other.change("people", "Professor", "Dean").night() == {"Pell, Osric | title: Professor → Dean"}


def test_rdf_is_read_in_the_sites_language_unless_its_mapping_names_another(new_site):
    site = new_site(settings={"": 'language = "de-DE"'})
    (site.folder / "other.ttl").write_text(
        TURTLE_PREFIXES + '<urn:b> a foaf:Organization ; rdfs:label "Botany"@en , "Pflanzenkunde"@de .'
    )
    add_source(site, '[sources.other]\nformat = "rdf"\npath = "other.ttl"')
    site.night()
    assert '"Pflanzenkunde"@de-DE' in site.pending("add.nt")
    add_source(site, 'mapping.language = "en"')
    site.night()
    assert '"Botany"@de-DE' in site.pending("add.nt")


def test_six_ris_files_are_thirty_works(new_site, shared):
    site = new_site()
    for name in ("scopus", "webofscience", "endnote", "zotero", "mendeley", "refworks"):
        add_source(site, f'[sources.{name}]\nformat = "ris"\npath = "{shared}/data/sources/ris/{name}.ris"')
    site.night()
    assert sum(row["kind"] == "publications" for row in site.sheet("changes")) == 30


def test_check_tells_of_inferences_without_graph_names(new_site):
    site = new_site(production='kind = "dump"\npath = "vivo.nq"')
    for graph, warns in (("", True), ("<urn:inferences> ", False)):
        (site.folder / "vivo.nq").write_text(f"<urn:a> <{MOST_SPECIFIC_TYPE}> <urn:Class> {graph}.\n")
        assert ("N-Quads or TriG" in site.run("check")) == warns
