"""A suppression holds from the moment it is made, in everything that we write or show."""

import json
import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from support import NAMESPACE, STAFF, UNITS, DumpSite, Site, command

from ingest import Workspace
from ingest.web.app import create_app
from ingest.web.server_state import ServerState
from ingest.web.settings import Settings

NAMES = ["Mirela,Quaye", "Osric,Pell", "Pia,Halloway"]


class Staff:
    """Each private value of person N holds the mark zqN. Keys are e-mail addresses, and so are private too."""

    def __init__(self, folder, chance):
        self.chance, self.versions, self.listed = chance, [0] * len(NAMES), [0, 1]
        self.site = Site(folder, units=UNITS)
        self.night()

    def key(self, n):
        return f"zq{n}@id.example.edu"

    def night(self):
        feeds = {
            "staff": "id,given_name,family_name,title,email,urls,overview\n",
            "jobs": "id,person_id,organization_id,title,end\n",
            "education": "id,person_id,organization_id,field\n",
            "works": "id,title,authors_id\n",
        }
        for n in self.listed:
            mark, key = f"zq{n}v{self.versions[n]}", self.key(n)
            feeds["staff"] += f"{key},{NAMES[n]},{mark},{mark}@example.edu,refused-{mark},About {mark}\n"
            feeds["jobs"] += f"{n},{key},BOT,Keeper of {mark},refused-{mark}\n"
            feeds["education"] += f"{n},{key},CHE,{mark}\n"
            feeds["works"] += f"{n},{['Moss', 'Herons', 'Drainage'][n]},{key}\n"
        self.site.feed(**feeds).night()

    def change(self):
        self.versions, self.listed = [version + 1 for version in self.versions], [0, 1, 2]
        self.night()

    def approve(self):
        self.site.run("approve", "--all")

    def apply(self):
        self.site.run("apply", expect=(0, 3))

    def settle(self):
        self.site.apply()

    def undo(self):
        for run in self.site.json("history")[:1]:
            self.site.run("undo", run["run"])

    def outputs(self, thorough):
        """All but the retractions themselves, which have to spell out what they remove."""
        site, out = self.site, self.site.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        site.run("export", out / "production.nt", "--production")
        if thorough:
            site.run("export", out / "tables", "--format", "csv", "--with-hidden")
            site.run("accumulators", "people", "--out", out / "people.csv")
            site.run("take-over", "staff")
        files = [path for folder in (out, site.folder / "pending") for path in folder.rglob("*.*")]
        yield from ((path.name, path.read_text(encoding="utf-8")) for path in files if path.name != "retract.nt")
        yield "requests", "".join(text.partition("INSERT")[2] for text in Workspace(site.folder).requests())
        yield (
            "staging",
            site.run("query", "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }", "--format", "csv"),
        )
        for arguments in (["status", "--list"], ["quality"], ["history", "--decisions", 999]) if thorough else ():
            yield arguments[0], site.run(*arguments, "--json")
        yield from self.pages() if thorough else ()

    def pages(self):
        """Each page of the desk that a link leads to."""
        from bs4 import BeautifulSoup

        with closing(ServerState(Workspace(self.site.folder), Settings())) as state:
            client = create_app(state).test_client()
            client.get(f"/?key={state.key}")
            paths = ["/", *(f"/search?q={name.split(',')[1]}" for name in NAMES)]
            for path in paths:
                page = client.get(path, follow_redirects=True)
                assert page.status_code == 200, path
                yield path, page.text
                for link in BeautifulSoup(page.text, "lxml").select("a[href^='/']"):
                    wanted = link["href"].partition("#")[0]
                    if wanted not in paths and not any(word in wanted for word in ("triples", "duplicates", "query")):
                        paths += [wanted] * (len(paths) < 60)


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", 2))))
def test_nothing_private_of_a_person_is_in_any_output_once_they_are_suppressed(tmp_path, seed):
    chance = random.Random(seed)
    staff = Staff(tmp_path, chance)
    site, events = staff.site, [Staff.change, Staff.approve, Staff.apply, Staff.settle, Staff.settle]
    for event in chance.choices(events, k=chance.randrange(5)):
        event(staff)
    n = chance.choice(staff.listed)
    by_key = f"staff:{staff.key(n)}"
    whom = chance.choice([by_key, site.json("why", by_key)["iri"]])
    written = {triple for triple in site.triples() if f"zq{n}" in triple}
    assert f"zq{n}" not in site.run("suppress", whom)
    for turn, event in enumerate([*chance.choices([*events, Staff.undo], k=3), Staff.settle]):
        outputs = dict(staff.outputs(thorough=turn == 0))
        assert [name for name, text in outputs.items() if f"zq{n}" in text] == []
        assert turn or f"zq{1 - n % 2}" in outputs["staging"]
        event(staff)
        assert {triple for triple in site.triples() if f"zq{n}" in triple} <= written
    assert not any(f"zq{n}" in triple for triple in site.triples())
    staff.night()
    assert not any(f"zq{n}" in path.read_text(encoding="utf-8") for path in (tmp_path / "pending").glob("*.*"))


def test_it_lists_what_goes_and_her_jobs_are_skipped(site):
    said = site.run("suppress", "staff:1")
    assert (
        "removes whole profile: Quaye, Mirela (type, name, title, e-mail, phone, 1 position; "
        "the name stays, unlinked, on 1 byline)"
    ) in said
    site.run("export", site.folder / "out.nt", "--production")
    assert (site.folder / "out.nt").read_text().count('"Quaye"') == 1
    assert "suppressed person" in site.run("why", "jobs:J1", expect=2)
    assert site.apply().is_quiet()
    assert [(row["source"], row["level"]) for row in site.sheet("problems")] == [
        ("jobs", "skipped"),
        ("staff", "skipped"),
    ]
    assert site.status["sources"]["jobs"]["skipped"] == 1 and not list((site.folder / "pending").glob("feedback-*"))


ADVISING = """
@prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> . @prefix local: <urn:local:> .
ingest:advising a sh:NodeShape ; ingest:kind "advising" ; ingest:noun "advising" ; sh:targetClass local:Advising ;
    ingest:base local:Advising ; ingest:joins "person" , "advisee" ; sh:property ingest:roleTitle ,
    [ sh:name "person" ; sh:path local:advisor ; ingest:refersTo "people" ; sh:minCount 1 ; sh:maxCount 1 ] ,
    [ sh:name "advisee" ; sh:path local:advisee ; ingest:refersTo "people" ; sh:minCount 1 ; sh:maxCount 1 ] .
"""


def test_a_byline_entered_by_hand_and_anothers_advising_record_stay_on_later_nights(new_site):
    site = new_site(staff=STAFF, advising="id,person_id,advisee_id,title\n1,2,1,Thesis adviser\n")
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "advising.ttl").write_text(ADVISING)
    mirela = site.settle().iri("Quaye, Mirela")
    book = f":n2 a bibo:Book ; rdfs:label 'Moss' . :n3 a vivo:Authorship ; vivo:relates :n2 , <{mirela}>"
    site.edit("", book, "BIND (1 AS ?once)")
    site.run("suppress", "staff:1")
    assert site.apply().is_quiet() and site.is_quiet()
    assert site.select(":n3 vivo:relates/vcard:hasName/vcard:familyName ?x") == ["Quaye"]
    assert site.select("?a <urn:local:advisor> ?p ; rdfs:label ?x") == ["Thesis adviser"]
    assert not any(mirela in triple for triple in site.triples())
    assert {row["level"] for row in site.sheet("problems")} == {"skipped"} and not site.sheet("feedback")


def test_what_lies_in_another_graph_is_never_reported_as_gone_nor_shown(new_site):
    seed = """:n1 a foaf:Person ; rdfs:label "Oduya, Ada"@en-US ; obo:ARG_2000028 :n2 . :n2 a vcard:Individual .
        <urn:x:hr> { :n2 vcard:hasEmail :n3 . :n3 a vcard:Email ; vcard:email "ao@example.edu" }"""
    site = new_site(seed=seed)
    site.night()
    said = site.run("suppress", NAMESPACE + "n1")
    assert "removes part of profile" in said and "some of it stays, since it lies in the graph urn:x:hr" in said
    assert site.apply().night(expect=3) == set()
    assert "1 suppressed profile will stay in VIVO" in site.pending("summary.md")
    site.run("export", site.folder / "out.nt", "--production")
    assert (site.folder / "out.nt").read_text() == "" and len(site.triples()) == 3


def test_it_holds_while_production_cannot_be_read_and_in_files_that_wait_to_be_loaded(tmp_path):
    site = DumpSite(tmp_path, staff=STAFF).settle()
    site.dump.unlink()
    assert "removes whole profile" in site.run("suppress", "staff:1")
    waiting = (tmp_path / "approved/1/add.nt").read_text()
    assert "mq@" not in waiting and "op@" in waiting


def test_one_made_while_a_night_runs_withholds_that_nights_results(site):
    site.change("staff", "555-0101", "555-0199").night()
    site.run("approve", "--all")
    with Workspace(site.folder).folders.locked():
        with closing(sqlite3.connect(site.folder / "state/state.sqlite")) as state, state:
            state.execute("insert into suppressions (type, value, who, at) values ('key', 'staff:1', 'ines', '')")
        assert command("-C", site.folder, "export", site.folder / "out.nt").status == 1
        assert [path.name for path in (site.folder / "pending").iterdir()] == ["summary.md"]
    site.run("apply")
    assert [row["type"] for row in site.sheet("changes")] == ["suppress"]
    assert not any("555-0199" in triple for triple in site.triples())


def test_an_interrupted_run_does_not_go_on_to_write_her(new_site, monkeypatch):
    from ingest.production.base import Unreachable
    from ingest.production.embedded import Embedded

    def fail(*_):
        raise Unreachable("it is down")

    site = new_site(staff=STAFF)
    site.night()
    site.run("approve", "--all")
    with monkeypatch.context() as patch:
        patch.setattr(Embedded, "update", fail)
        patch.setattr("ingest.production.base.FIRST_PAUSE", 0)
        site.run("apply", expect=1)
    site.run("suppress", "staff:1")
    assert "mq@" not in site.run("apply", "--dry-run")
    assert "suppressed since" in site.run("apply", expect=3)
    assert site.select("?n vcard:email ?x") == ["op@example.edu"] and site.is_quiet()


def test_her_orcid_record_brings_no_new_work_and_no_finding_shows_her_id(new_site):
    orcid = "0000-0002-1825-0097"
    name = {"given-names": {"value": "Ro"}, "family-name": {"value": "Ames"}, "visibility": "public"}
    person = {"name": name, "biography": {"content": "<p>Dives</p>", "visibility": "public"}}

    def with_works(*titles):
        works = [
            {"put-code": n, "title": {"title": {"value": title}}, "visibility": "public", "type": "journal-article"}
            | {"publication-date": {"year": {"value": "2999"}}}
            for n, title in enumerate(titles, 1)
        ]
        activities = {"works": {"group": [{"work-summary": [work]} for work in works]}}
        record = {"orcid-identifier": {"path": orcid}, "person": person, "activities-summary": activities}
        (site.folder / "orcid.json").write_text(json.dumps(record))

    site = new_site(settings={"": 'sources.orcid = { format = "orcid", path = "orcid.json" }'})
    with_works("Kelp")
    site.settle()
    assert [(row["field"], row["key"]) for row in site.sheet("problems")] == [("date", f"{orcid}/work/1")]
    site.run("suppress", orcid)
    with_works("Kelp", "Urchins")
    assert site.night() == {
        "Ames, Ro | remove whole profile: Ames, Ro (name, ORCID iD, overview; the name stays, unlinked, on 1 byline)"
    }
    assert not [path for path in (site.folder / "pending").glob("*.[cm]*") if orcid in path.read_text()]
