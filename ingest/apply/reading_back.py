"""Asks production what it holds just now."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import pyoxigraph
from pyoxigraph import RdfFormat

from ingest.production.asserted import sparql_is_content
from ingest.production.base import Store, Unreachable
from ingest.rdf.terms import INGEST, XSD

Watch = tuple[str, str]  # a node and a predicate; with no predicate, all that touches the node
Triple = tuple[str, str, str]  # in N-Triples spelling, and by value as far as stores differ
ROWS_PER_QUERY = 2_000
INTEGERS = [f"^^<{XSD}{name}>".encode() for name in ("int", "long", "short", "nonNegativeInteger", "positiveInteger")]
COUNT = f"<{INGEST}count>"


def parsed(statements: bytes) -> set[Triple]:
    """Blank nodes are left out, since their labels do not last."""
    for datatype in INTEGERS:
        statements = statements.replace(datatype, f"^^<{XSD}integer>".encode())
    triples = (
        (str(t.subject), str(t.predicate), str(t.object))
        for t in pyoxigraph.parse(statements, RdfFormat.N_TRIPLES, lenient=True)
    )
    return {triple for triple in triples if not triple[0].startswith("_:") and not triple[2].startswith("_:")}


def watched_now(store: Store, watches: Collection[Watch]) -> set[Triple]:
    """The asserted triples under the watches, in any graph."""
    found: set[Triple] = set()
    pairs = [f"(<{node}> <{predicate}>)" for node, predicate in watches if predicate]
    nodes = [f"(<{node}>)" for node, predicate in watches if not predicate]
    for variables, rows in (("?s ?p", pairs), ("?s", nodes), ("?o", nodes)):
        for chunk in _chunks(rows):
            pattern = f"VALUES ({variables}) {{ {chunk} }} GRAPH ?g {{ ?s ?p ?o }} FILTER {sparql_is_content('?g')}"
            found |= _whole_answer(store, pattern)
    return found


def how_many_held(store: Store, statements: Collection[str]) -> int:
    """How many of the N-Triples statements the graph that we write to holds."""
    held = 0
    for chunk in _chunks((f"({statement[:-2]})" for statement in statements), 10 * ROWS_PER_QUERY):
        held += _count(store, f"VALUES (?s ?p ?o) {{ {chunk} }} GRAPH <{store.graph}> {{ ?s ?p ?o }}")
    return held


def _count(store: Store, pattern: str) -> int:
    reply = _asked(
        store, f"CONSTRUCT {{ {COUNT} {COUNT} ?n }} WHERE {{ SELECT (COUNT(*) AS ?n) WHERE {{ {pattern} }} }}"
    )
    if len(reply) != 1:
        raise Unreachable("production's answer was cut off")
    return int(reply.pop()[2].split('"')[1])


def _whole_answer(store: Store, pattern: str) -> set[Triple]:
    """A reply can be cut off without notice, so it has to bring its own count."""
    named = f"{pattern} FILTER (!isBlank(?s) && !isBlank(?o))"
    counted = f"SELECT (COUNT(*) AS ?n) WHERE {{ SELECT DISTINCT ?s ?p ?o WHERE {{ {named} }} }}"
    reply = _asked(
        store, f"CONSTRUCT {{ ?s ?p ?o . {COUNT} {COUNT} ?n }} WHERE {{ {{ {named} }} UNION {{ {counted} }} }}"
    )
    counts = [int(o.split('"')[1]) for s, _, o in reply if s == COUNT]
    if counts != [len(reply) - 1]:
        raise Unreachable("production's answer was cut off")
    return {triple for triple in reply if triple[0] != COUNT}


def _asked(store: Store, query: str) -> list[Triple]:
    reply = store.construct(query)
    try:
        # Terms that differ only in a tag's case are two to the store's count, and one once parsed.
        return [triple for line in set(reply.splitlines()) for triple in parsed(line)]
    except SyntaxError as error:
        raise Unreachable("production's answer was cut off") from error


def _chunks(rows: Iterable[str], size: int = ROWS_PER_QUERY) -> Iterator[str]:
    remaining = iter(rows)
    while chunk := " ".join(islice(remaining, size)):
        yield chunk
