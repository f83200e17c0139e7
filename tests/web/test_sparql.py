import socket

import pytest
import rdflib
import SPARQLWrapper
from live import rig
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from ingest.staging.names import ADDS, RETRACTIONS

NAME = 'SELECT ?x { ?n vcard:givenName "Ada"@en-US ; vcard:familyName ?x }'
GRAPH = "CONSTRUCT { ?n vcard:familyName ?x } { ?n vcard:familyName ?x }"
ENDLESS = "{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o }"


def ask(visitor, query, accept="*/*", **more):
    return visitor.get("/sparql", query_string={"query": query} | more, headers={"Accept": accept})


def test_the_usual_clients_work_with_a_token(morning, serve):
    server = serve(morning)
    server.state.accounts.add("ines", "viewer", None)
    url, token = f"{server.url}/sparql", server.state.accounts.make_token("analyst")
    client = SPARQLWrapper.SPARQLWrapper(url, returnFormat=SPARQLWrapper.JSON)
    client.setCredentials("analyst", token)
    client.setQuery(NAME)
    assert client.queryAndConvert()["results"]["bindings"][0]["x"]["value"] == "Lind"
    client.setMethod(SPARQLWrapper.POST)
    client.setReturnFormat(SPARQLWrapper.XML)
    client.setQuery(GRAPH)
    assert "Lind" in map(str, client.queryAndConvert().objects())
    for method in ("GET", "POST"):
        graph = rdflib.Graph(SPARQLStore(url, method=method, auth=("analyst", token)))
        assert "Lind" in map(str, graph.objects(None, rdflib.URIRef("http://www.w3.org/2006/vcard/ns#familyName")))


@pytest.mark.parametrize(
    ("query", "accept", "part"),
    [
        (NAME, "text/csv", "x\r\nLind\r\n"),
        (NAME, "text/tab-separated-values", '?x\n"Lind"@en'),
        ("ASK {}", "application/sparql-results+xml", "<boolean>true</boolean>"),
        (GRAPH, "application/n-triples", '#familyName> "Lind"@en'),
    ],
)
def test_formats(reader, query, accept, part):
    reply = ask(reader, query, accept)
    assert reply.mimetype == accept and part in reply.text


def test_the_protocol_chooses_graphs(reader):
    reply = ask(reader, "SELECT ?x { ?n vcard:familyName ?x }", "text/csv", **{"default-graph-uri": RETRACTIONS})
    assert reply.text.split() == ["x", "Pell"]


def test_mistakes_and_updates_are_refused(reader):
    assert ask(reader, NAME, "image/png").status_code == 406
    assert reader.get("/sparql").status_code == ask(reader, "SELECT {").status_code == 400
    assert ask(reader, "DROP ALL").status_code == 400
    assert reader.client.post("/sparql", data={"update": "DROP ALL"}).status_code == 403


def test_no_query_reaches_a_host_or_a_file(reader, tmp_path):
    (file := tmp_path / "private.nt").write_text('<urn:a> <urn:b> "private" .')
    with socket.create_server(("127.0.0.1", 0)) as own:
        url = f"<http://127.0.0.1:{own.getsockname()[1]}/>"
        for query in (
            f"SELECT * {{ SERVICE {url} {{ ?s ?p ?o }} }}",
            f"ASK {{ BIND(1 AS ?a) FILTER(?a<2)sErViCe#>\n SILENT{url}{{ ?s ?p ?o }} }}",
            f"PREFIX : {url} ASK {{ SERVICE:x {{ ?s ?p ?o }} }}",
            f"ASK {{ \\u0053ERVICE {url} {{ ?s ?p ?o }} }}",
            f"LOAD {url}",
        ):
            assert ask(reader, query).status_code == 400, query
        assert ask(reader, f"ASK FROM {url} FROM <{file.as_uri()}> {{ ?s ?p ?o }}").json["boolean"] is False
        own.setblocking(False)
        with pytest.raises(BlockingIOError):
            own.accept()
    assert ask(reader, 'SELECT ?service { BIND("Forest Service" AS ?service) }', "text/csv").text.split("\r\n")[1] == (
        "Forest Service"
    )


def test_a_value_on_the_query_page_cannot_bring_a_service_in(reader):
    query = 'ASK { BIND("VALUES ?x { UNDEF }" AS ?y)\n}'
    with socket.create_server(("127.0.0.1", 0)) as own:
        value = f"AS ?y) SERVICE <http://127.0.0.1:{own.getsockname()[1]}/> {{ ?s ?p ?o }} #"
        assert "SERVICE is not allowed" in reader.post("/query", query=query, **{"set-x": value}).text
        own.setblocking(False)
        with pytest.raises(BlockingIOError):
            own.accept()
    harmless = reader.post("/query", query="SELECT ?x { VALUES ?x { UNDEF } }", download="csv", **{"set-x": "Service"})
    assert harmless.text.split() == ["x", "Service"]


def test_limits(morning, visit):
    endless = ask(visit(morning, query_seconds=0.5), f"SELECT (COUNT(*) AS ?count) {ENDLESS}")
    assert endless.status_code == 503 and "0.5 seconds" in endless.json["error"]
    assert ask(visit(morning, query_megabytes=0.01), f"SELECT * {ENDLESS}").status_code == 413
    assert ask(visit(morning, query_megabytes=0.01), f"SELECT * {ENDLESS}", "text/csv").status_code == 413


def test_the_query_page_runs_and_downloads_a_named_query(reader):
    path = "/query?name=changes-for-person"
    form = {"query": reader.page(path).textarea.text, "set-name": "Lind"}
    assert "Lind, Ada" in reader.post(path, **form).text
    sheet = reader.post(path, download="csv", **form)
    assert "changes-for-person.csv" in sheet.headers["Content-Disposition"]
    assert "Lind, Ada" in sheet.text and "Tao" not in sheet.text
    assert "not a SPARQL query" in reader.post("/query", query="SELECT {").text


def test_an_external_store_answers(morning, visit):
    with rig.oxigraph() as store:
        morning.settings[""] = f'[staging]\nurl = "{store.query_url}"\nupdate_url = "{store.update_url}"'
        visitor = visit(morning.feed())
        assert ask(visitor, NAME, "text/csv").text.split() == ["x", "Lind"]
        names = "SELECT ?x { ?n vcard:familyName ?x }"
        assert ask(visitor, names, "text/csv", **{"default-graph-uri": RETRACTIONS}).text.split() == ["x", "Pell"]
        for query in ("DROP ALL", f"ASK {{ # \\u000A \\u0053ERVICE <{store.query_url}> {{ }}\n }}"):
            assert ask(visitor, query).status_code == 400
        assert any("Lind" in triple for triple in store.triples(ADDS))
    assert "cannot be reached" in ask(visitor, NAME).text
