"""The Python interface gives rdflib graphs."""

import pytest
from rdflib import Graph, Literal
from support import STAFF

from ingest import UsageError, Workspace
from ingest.convert import convert_to_graph
from ingest.rdf.for_rdflib import as_graph


def test_the_pending_graphs_hold_what_the_pending_files_do(site):
    site.change("staff", "Lecturer", "Reader").night()
    add, retract = Workspace(site.folder).pending_graphs()
    assert set(add) == set(Graph().parse(data=site.pending("add.nt"), format="nt"))
    assert (list(add.objects()), list(retract.objects())) == (
        [Literal("Reader", "en-US")],
        [Literal("Lecturer", "en-US")],
    )


def test_a_construct_query_gives_a_graph_and_a_select_is_refused(site):
    workspace = Workspace(site.folder)
    graph = workspace.construct("CONSTRUCT WHERE { ?name vcard:familyName ?family }")
    assert sorted(map(str, graph.objects())) == ["Brandt", "Pell", "Quaye"]
    with pytest.raises(UsageError, match="CONSTRUCT"):
        workspace.construct("SELECT * { ?s ?p ?o }")


def test_a_file_converts_to_a_graph(tmp_path):
    (path := tmp_path / "people.csv").write_text(STAFF, encoding="utf-8")
    graph, report = convert_to_graph(str(path), language="en-GB")
    assert Literal("Quaye, Mirela", "en-GB") in set(graph.objects()) and report["converted"] == 2


@pytest.mark.parametrize("term", ['"007"^^<http://www.w3.org/2001/XMLSchema#int>', '"Fen"@en-US', '"plain"'])
def test_a_literal_keeps_its_spelling(term):
    statement = f"<urn:s> <urn:p> {term} .\n"
    assert as_graph(statement.encode()).serialize(format="nt") == statement
