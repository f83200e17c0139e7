"""Triples as an `rdflib.Graph`, which is what VIVO's community scripts take."""

import re

from rdflib import BNode, Graph, Literal, URIRef
from rdflib.term import Identifier

from ingest.rdf.ntriples import STATEMENT, unescaped


def as_graph(statements: bytes) -> Graph:
    """From N-Triples. The libraries' parsers respell literals, and a retraction would then miss its triple."""
    graph, found = Graph(), map(re.compile(STATEMENT).fullmatch, statements.decode().split("\n"))
    graph.addN((_term(each[1]), _term(each[2]), _term(each[3]), graph) for each in found if each)
    return graph


def _term(text: str) -> Identifier:
    if text.startswith("<"):
        return URIRef(unescaped(text[1:-1]))
    if text.startswith("_:"):
        return BNode(text[2:])
    lexical, _, suffix = text[1:].rpartition('"')
    language, datatype = (suffix[1:], None) if suffix.startswith("@") else (None, suffix[3:-1] or None)
    return Literal(unescaped(lexical), language, datatype, normalize=False)
