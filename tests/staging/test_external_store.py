"""Staging in a SPARQL server."""

import shutil
from base64 import b64encode

import pytest
import requests
from live import rig
from live.front import in_front_of

from ingest.staging.names import EDITION

EVERYTHING = f"SELECT * {{ {{ ?s ?p ?o }} UNION {{ GRAPH ?g {{ ?s ?p ?o }} FILTER (?g != <{EDITION}>) }} }}"
TITLES = "SELECT ?t { ?n <http://www.w3.org/2006/vcard/ns#title> ?t } ORDER BY ?t"
FOREIGN = "<urn:x:a> <urn:x:b> <urn:x:c>"


def point_at(site, settings, more=""):
    site.settings[""] = f'[staging]\nurl = "{settings["url"]}"\nupdate_url = "{settings["update_url"]}"\n{more}'
    return site.feed()


def directly(store, query):
    reply = requests.post(store.query_url, {"query": query}, headers={"Accept": "text/csv"}, timeout=60)
    reply.raise_for_status()
    return reply.text.split()[1:]


def assert_equals_the_local_store(site):
    external = sorted(site.run("query", EVERYTHING, "--format", "tsv").splitlines())
    section = site.settings.pop("")
    assert external == sorted(site.feed().run("query", EVERYTHING, "--format", "tsv").splitlines())
    site.settings[""] = section
    site.feed()


def reloads(front):
    return sum("CLEAR" in request.form["update"] for request in front.updates)


def test_the_store_follows_nights_and_verdicts_and_answers_queries_and_checks(site, store, monkeypatch):
    monkeypatch.setenv("STAGING_USER", "loader")
    monkeypatch.setenv("STAGING_PASSWORD", "sesame")
    with in_front_of(store) as front:
        point_at(site, front.settings, f'[[checks]]\nname = "titles"\nquery = "{TITLES}"')
        assert "is empty" in site.run("check")
        site.change("staff", "Lecturer", "Reader").night()
        assert directly(store, TITLES) == ["Professor", "Reader"]
        assert any(TITLES in request.form.get("query", "") for request in front.seen)
        assert [check["count"] for check in site.json("quality")["checks"]] == [2]
        assert "title: Lecturer → Reader" in site.run("query", "changes-for-person", "--set", "name=Quaye")
        assert '"Reader"@en' in site.run("query", "CONSTRUCT WHERE { ?n vcard:title ?t }")
        assert site.run("query", "ASK { ?n vcard:title ?t }").split() == ["ANSWER", "true"]
        assert "not a SPARQL query" in site.run("query", "DELETE WHERE { ?s ?p ?o }", expect=2)

        (site.folder / "accumulators").mkdir()
        (site.folder / "accumulators/titles.rq").write_text(TITLES)
        assert site.run("accumulators", "titles").split() == ["t", "Lecturer", "Professor"]

        change = site.change_id("Quaye, Mirela")
        for verdict, expected in ((["reject"], "Lecturer"), (["reopen"], "Reader")):
            site.run(*verdict, change)
            assert expected in site.run("query", TITLES)
        assert_equals_the_local_store(site)
    assert reloads(front) == 1
    assert {request.headers["Authorization"] for request in front.seen} == {
        f"Basic {b64encode(b'loader:sesame').decode()}"
    }


def test_an_update_that_broke_off_is_made_good_and_a_lost_store_is_loaded_again(site, store):
    failing = []

    def rule(request):
        return (503, {}, "Busy") if request.form.get("update", "").startswith(tuple(failing)) else None

    with in_front_of(store, rule) as front:
        point_at(site, front.settings).run("query", TITLES)
        failing.append("INSERT DATA")
        said = site.change("staff", "Lecturer", "Reader").run("nightly", expect=1)
        assert "The night is done, but the staging store is behind" in said and "Reader" in site.pending("add.nt")
        assert directly(store, TITLES) == ["Professor"] and "503" in site.run("query", TITLES, expect=1)
        failing.clear()
        site.change("staff", "Reader", "Dean").night()
        assert directly(store, TITLES) == ["Dean", "Professor"] and reloads(front) == 1
        assert_equals_the_local_store(site)

        store.update("DROP ALL")
        assert site.run("query", TITLES).split() == ["T", "Dean", "Professor"]
        store.update(f"INSERT DATA {{ GRAPH <urn:vivo-ingest:adds> {{ {FOREIGN} }} }}")
        shutil.rmtree(site.folder / "cache")
        assert_equals_the_local_store(site)


@pytest.mark.parametrize("data", [FOREIGN, f"GRAPH <{rig.KB2}> {{ {FOREIGN} }}"])
def test_a_store_with_other_data_is_refused_and_left_alone(site, store, data):
    store.update(f"INSERT DATA {{ {data} }}")
    with in_front_of(store) as front:
        assert "holds data that is not staging's" in point_at(site, front.settings).run("query", TITLES, expect=2)
    assert not front.updates


def test_a_store_that_others_have_come_to_use_is_refused(site, store):
    point_at(site, store.settings).run("query", TITLES)
    site.settings[""] = 'iri_key = "another"\n' + site.settings[""]
    assert "another workspace's staging" in site.feed().run("query", TITLES, expect=2)
    store.change(add=[FOREIGN + " ."])
    assert rig.KB2 in point_at(site, store.settings).run("check", expect=(1, 2))


def test_production_is_refused_under_any_address(site, store):
    with in_front_of(store) as front:
        site.run("query", TITLES)
        site.production = f'kind = "sparql"\nurl = "{store.query_url}"\nupdate_url = "{store.update_url}"'
        same = front.settings | {"update_url": store.update_url.replace("127.0.0.1", "localhost") + "/"}
        assert "staging.update_url: is production's address" in point_at(site, same).run("nightly", expect=2)
        assert not front.seen
        assert "production under another address" in point_at(site, front.settings).run("query", TITLES, expect=2)
    assert directly(store, "SELECT * { GRAPH ?g { ?s ?p ?o } }") == []


def test_an_update_endpoint_of_another_store_is_noticed_before_anything_is_written(site, store):
    with rig.oxigraph() as other:
        other.update(f"INSERT DATA {{ {FOREIGN} }}")
        point_at(site, store.settings | {"update_url": other.update_url})
        assert "is the same store" in site.run("query", TITLES, expect=2)
        assert len(directly(other, "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }")) == 1


def test_a_broken_iri_in_production_is_left_out_and_reported(new_site, store):
    site = new_site(production='kind = "dump"\npath = "dump.nt"', units="id,name\nBOT,Botany\n")
    (site.folder / "dump.nt").write_text(f"{FOREIGN} .\n<urn:x:a> <urn:x:b> <urn:x:a|b> .\n")
    assert "lacks 1 of the triples" in point_at(site, store.settings).run("nightly")
    assert directly(store, "SELECT ?o { <urn:x:a> ?p ?o }") == ["urn:x:c"]


def test_an_answer_that_was_cut_off_is_no_result(site, store):
    def rule(request):
        if TITLES in request.form.get("query", ""):
            status, headers, text = front.pass_on(request)
            return status, headers, text[: text.index("Professor")]
        return None

    with in_front_of(store, rule) as front:
        said = point_at(site, front.settings).run("query", TITLES, expect=1)
    assert "cut off" in said and "Lecturer" not in said


def test_only_the_store_runs_a_query(site, store):
    answer = '{"head": {"vars": ["x"]}, "results": {"bindings": [{"x": {"type": "literal", "value": "fen"}}]}}'

    def rule(request):
        is_special = "?special" in request.form.get("query", "")
        return (200, {"Content-Type": "application/sparql-results+json"}, answer) if is_special else None

    own_function = "SELECT ?x { BIND (<urn:x:localname>(?special) AS ?x) }"
    assert "urn:x:localname" in site.run("query", own_function, expect=2)
    with in_front_of(store, rule) as front, in_front_of(store, lambda _: (500, {}, "")) as other:
        point_at(site, front.settings)
        for query in (own_function, f"SELECT ?x {{ SERVICE <{other.url}/> {{ ?special ?p ?x }} }}"):
            assert site.run("query", query, "--format", "csv").split() == ["x", "fen"]
        assert other.seen == []
        prologue = "# DESCRIBE\nPREFIX construct: # <select>\n <urn:x#> BASE <urn:y>\n"
        assert '"Lecturer"@en' in site.run("query", prologue + "construct WHERE { ?n vcard:title ?t }")
        assert site.run("query", prologue + "ASK {}").split() == ["ANSWER", "true"]
