"""Asks production what it holds just now. Any answer may be cut off without notice, so each must prove itself whole."""

import re
from collections.abc import Collection, Iterable

from ingest.production.base import Store, Unreachable, patiently
from ingest.production.sparql import CUT_OFF, packed
from ingest.rdf.graphs import sparql_is_content
from ingest.rdf.ntriples import STATEMENT, XSD_STRING, resolved
from ingest.terms import INGEST, TYPE, XSD

Precondition = tuple[str, str]  # a node and a predicate; with no predicate, all that touches the node
Triple = tuple[str, str, str]  # in N-Triples spelling, and by value as far as stores differ
INTEGER = re.compile(rf"\^\^<{XSD}(int|long|short|nonNegativeInteger|positiveInteger)>")
LINE = re.compile(STATEMENT, re.ASCII)
SUMMARY = f"<{INGEST}summary>"
SMALLEST_QUERY, LARGEST_QUERY = 50_000, 1_000_000  # bytes


class Reader:
    """Keeps its queries to about the size of the updates, and repeats each until it has a proper answer."""

    def __init__(self, store: Store, limit: int) -> None:
        self.store = store
        self.room = min(max(limit, SMALLEST_QUERY), LARGEST_QUERY) // 3  # a form may spell a byte as three

    def under(self, preconditions: Collection[Precondition]) -> set[Triple]:
        """The asserted triples under the preconditions, in any graph."""
        found: set[Triple] = set()
        pairs = [f"(<{node}> <{predicate}>)" for node, predicate in preconditions if predicate]
        nodes = [f"(<{node}>)" for node, predicate in preconditions if not predicate]
        for variables, rows in (("?s ?p", pairs), ("?s", nodes), ("?o", nodes)):
            for chunk in packed(rows, _bytes, self.room // 2):
                found |= self._matches(f"VALUES ({variables}) {{ {' '.join(chunk)} }} GRAPH ?g {{ ?s ?p ?o }}")
        return found

    def held(self, statements: Collection[str]) -> set[str]:
        """Those of the N-Triples statements that the graph we write to holds.

        Stores parse slowly and list quickly. So the nodes that come or go whole are listed first, and only the
        statements that do not show there letter for letter are spelled out.
        """
        held: set[str] = set()
        typed = {node for node, found, _ in (text.partition(f" <{TYPE}> ") for text in statements) if found}
        for nodes in packed(typed, _bytes, self.room):
            held |= self._listed(nodes).intersection(statements)
        for chunk in packed((text for text in statements if text not in held), _bytes, self.room):
            held |= self._spelled_out(chunk)
        return held

    def check(self) -> None:
        """Raises if the store will not answer these kinds of query at all."""
        self.under([(TYPE, TYPE)])
        self.held([f"{SUMMARY} <{TYPE}> {SUMMARY} ."])

    def _listed(self, nodes: list[str]) -> set[str]:
        pattern = f"VALUES ?s {{ {' '.join(nodes)} }} GRAPH <{self.store.graph}> {{ ?s ?p ?o }}"
        reply = patiently(lambda: self.store.construct(f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ {pattern} }}"))
        return set(reply.decode(errors="replace").split("\n"))

    def _spelled_out(self, statements: list[str]) -> set[str]:
        """The store itself judges whether "2"^^xsd:int is among its terms."""
        rows = " ".join(f'("{number}" {text[:-2]})' for number, text in enumerate(statements))
        query = f"""CONSTRUCT {{ {SUMMARY} {SUMMARY} ?all }} WHERE {{ SELECT (GROUP_CONCAT(?n) AS ?all) WHERE {{
            {{ VALUES (?n ?s ?p ?o) {{ {rows} }} GRAPH <{self.store.graph}> {{ ?s ?p ?o }} }}
            UNION {{ BIND ("end" AS ?n) }} }} }}"""
        numbers = patiently(lambda: self._summarized(query)[0]).split()
        return {statements[int(number)] for number in numbers if number != "end"}

    def _matches(self, pattern: str) -> set[Triple]:
        pattern += f" FILTER ({sparql_is_content('?g')} && !isBlank(?s) && !isBlank(?o))"
        counted = f"SELECT (COUNT(*) AS ?n) WHERE {{ SELECT DISTINCT ?s ?p ?o WHERE {{ {pattern} }} }}"
        query = f"CONSTRUCT {{ ?s ?p ?o . {SUMMARY} {SUMMARY} ?n }} WHERE {{ {{ {pattern} }} UNION {{ {counted} }} }}"

        def whole() -> set[Triple]:
            count, triples = self._summarized(query)
            if int(count) != len(triples):
                raise Unreachable(CUT_OFF)
            return set(triples)

        return patiently(whole)

    def _summarized(self, query: str) -> tuple[str, list[Triple]]:
        """The text of the answer's one summary, and its other triples: one for each that the store would count."""
        lines = set(self.store.construct(query).decode(errors="replace").split("\n"))
        triples = [_triple(found) for line in lines if (found := LINE.fullmatch(line))]
        summaries = [o.split('"')[1] for s, _, o in triples if s == SUMMARY]
        if len(summaries) != 1:
            raise Unreachable(CUT_OFF)
        return summaries[0], [triple for triple in triples if triple[0] != SUMMARY]


def parsed(statements: Iterable[str]) -> set[Triple]:
    """Blank nodes are left out, since their labels do not last."""
    triples = (_triple(found) for text in statements if (found := LINE.fullmatch(text)))
    return {triple for triple in triples if not triple[0].startswith("_:") and not triple[2].startswith("_:")}


def _triple(statement: re.Match[str]) -> Triple:
    """A strict parser would stop at the broken IRIs that production holds."""
    s, p, o = (resolved(term) if "\\" in term else term for term in statement.group(1, 2, 3))
    text, quote, suffix = o.removesuffix(XSD_STRING).rpartition('"')
    suffix = suffix.lower() if suffix.startswith("@") else INTEGER.sub(f"^^<{XSD}integer>", suffix)
    return s, p, text + quote + suffix


def _bytes(row: str) -> int:
    return len(row.encode())
