"""Takes a snapshot through SPARQL in pieces, since VIVO builds each answer whole in its memory.

A piece is some of one graph's predicates, which the store reads from an index. A predicate too large for one piece is
cut by a hash of the subject. The snapshot is done when a census taken after the last piece agrees with every piece.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, groupby
from pathlib import Path
from typing import NamedTuple

from ingest.pipeline.tables import Tables
from ingest.production.base import ATTEMPTS, Declined, Unreachable, patiently, repeated
from ingest.production.sparql import CUT_OFF, UNSPELLABLE, SparqlEndpoint, packed
from ingest.rdf.dumps import read_rdf
from ingest.rdf.graphs import VITRO_GRAPHS, is_content
from ingest.terms import SUBCLASS_OF

ONTOLOGY = VITRO_GRAPHS + "asserted-tbox"  # the one name under which the classes of all ontology graphs are kept
HAS_BLANK = "(isBlank(?s) || isBlank(?o))"
BUCKET = "SUBSTR(MD5(STR(?s)), 1, 2)"
CELLS_PER_PIECE = 256
STATEMENT = re.compile(rb"^[<_].*\.[ \t]*\r?\n", re.MULTILINE)


class Cell(NamedTuple):
    """What a census counts. A graph's triples with blank nodes have no predicate: labels hold only within an answer."""

    graph: str
    predicate: str
    bucket: str = ""


Census = dict[Cell, int]


@dataclass(frozen=True)
class Piece:
    cells: list[Cell]
    triples: int
    file: Path


def graph_names(endpoint: SparqlEndpoint) -> list[str]:
    rows = endpoint.select("SELECT DISTINCT ?g WHERE { GRAPH ?g { ?s ?p ?o } }")
    if not rows and endpoint.select("SELECT ?s WHERE { ?s ?p ?o } LIMIT 1"):
        raise Declined(
            "the store holds all its triples in the default graph, and only named graphs are read. Move them to the "
            "graph that production.graph names",
            final=True,
        )
    return sorted(row["g"] for row in rows)


class Download:
    def __init__(self, endpoint: SparqlEndpoint, size: int, folder: Path) -> None:
        self.endpoint, self.size = endpoint, size
        self.files = (folder / f"piece-{number}.nt" for number in count())

    def into(self, db: Tables, table: str) -> None:
        db.load(table, "g varchar, s varchar, p varchar, o varchar")
        for piece in self._pieces():
            read_rdf(db, piece.file, "piece")
            db.run(f"insert into {table} select $graph, s, p, o from piece", graph=piece.cells[0].graph)
        db.drop("piece")

    def _pieces(self) -> list[Piece]:
        """After the first round, only what has moved is fetched again."""
        pieces: list[Piece] = []
        census = self._census()

        def fetch_missing() -> Census:
            """Returns what is missing still."""
            nonlocal pieces, census
            pieces += [self._fetch(cells, census) for cells in self._packed(_uncovered(census, pieces))]
            census = self._census()
            pieces = [piece for piece in pieces if piece.triples == sum(census.get(cell, 0) for cell in piece.cells)]
            return _uncovered(census, pieces)

        if repeated(fetch_missing, as_long_as=bool):
            raise Unreachable(f"production changed during each of {ATTEMPTS} rounds. Run the night at a quieter time")
        return pieces

    def _census(self) -> Census:
        graphs = [graph for graph in patiently(lambda: graph_names(self.endpoint)) if is_content(graph)]
        rows = self._select(f"""
            SELECT ?graph ?predicate (COUNT(*) AS ?n) WHERE {{
                {" UNION ".join(f"{{ {_quads(g)} BIND ({_text(g)} AS ?graph) }}" for g in graphs)}
                BIND (IF({HAS_BLANK}, "", ?p) AS ?predicate) }} GROUP BY ?graph ?predicate""")
        census = {Cell(row["graph"], row["predicate"]): int(row["n"]) for row in rows if "graph" in row}
        for cell in [cell for cell, triples in census.items() if triples > self.size and cell.predicate]:
            del census[cell]
            rows = self._select(
                f"SELECT ?b (COUNT(*) AS ?n) WHERE {{ {_pattern([cell])} BIND ({BUCKET} AS ?b) }} GROUP BY ?b"
            )
            census |= {cell._replace(bucket=row["b"]): int(row["n"]) for row in rows if "b" in row}
        classes = Cell(ONTOLOGY, SUBCLASS_OF)
        return census | {classes: patiently(lambda: self._count([classes]))}

    def _packed(self, census: Census) -> Iterator[list[Cell]]:
        def family(cell: Cell) -> tuple[str, bool, str]:
            return cell.graph, not cell.predicate, cell.bucket and cell.predicate

        for _, cells in groupby(sorted(sorted(census), key=family), family):
            yield from packed(cells, lambda cell: max(census[cell], self.size // CELLS_PER_PIECE), self.size)

    def _fetch(self, cells: list[Cell], census: Census) -> Piece:
        def whole() -> list[bytes]:
            reply = self.endpoint.construct(f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ {_pattern(cells)} }}")
            lines = list(dict.fromkeys(STATEMENT.findall(reply + b"\n")))
            if len(lines) != sum(census[cell] for cell in cells) and len(lines) != (held := self._count(cells)):
                raise Unreachable(
                    f"{CUT_OFF}: {len(lines):,} of {held:,} triples came. If the store limits its answers, lower "
                    "production.piece_triples"
                )
            return lines

        lines, file = patiently(whole), next(self.files)
        file.write_bytes(b"".join(lines))
        return Piece(cells, len(lines), file)

    def _count(self, cells: list[Cell]) -> int:
        query = f"SELECT (COUNT(*) AS ?n) WHERE {{ SELECT DISTINCT ?s ?p ?o WHERE {{ {_pattern(cells)} }} }}"
        return sum(int(row["n"]) for row in self.endpoint.select(query))

    def _select(self, query: str) -> list[dict[str, str]]:
        return patiently(lambda: self.endpoint.select(query))


def _uncovered(census: Census, pieces: list[Piece]) -> Census:
    covered = {cell for piece in pieces for cell in piece.cells}
    return {cell: triples for cell, triples in census.items() if cell not in covered}


def _pattern(cells: list[Cell]) -> str:
    """Names each predicate in a pattern of its own, since not every store takes VALUES to an index."""
    graph, predicate, bucket = cells[0]
    if not predicate:
        return f"{{ {_quads(graph)} }} FILTER {HAS_BLANK}"
    pattern = " UNION ".join(f"{{ {_quads(graph, p)} }}" for p in sorted({cell.predicate for cell in cells}))
    if bucket:
        pattern += f' FILTER CONTAINS("{" ".join(cell.bucket for cell in cells)}", {BUCKET})'
    return f"{pattern} FILTER (!{HAS_BLANK})"


def _quads(graph: str, predicate: str = "") -> str:
    """A name that SPARQL cannot write, such as that of a file's graph with a space in it, is found by its text."""
    if graph == ONTOLOGY:
        return f"GRAPH ?g {{ ?s <{predicate}> ?o }} BIND (<{predicate}> AS ?p)"
    name, tail = f"<{graph}>", ""
    if re.search(UNSPELLABLE, graph):
        name, tail = "?g", f"FILTER (STR(?g) = {_text(graph)})"
    if not predicate:
        return f"GRAPH {name} {{ ?s ?p ?o }} {tail}"
    if re.search(UNSPELLABLE, predicate):
        return f"GRAPH {name} {{ ?s ?p ?o }} {tail} FILTER (STR(?p) = {_text(predicate)})"
    return f"GRAPH {name} {{ ?s <{predicate}> ?o }} {tail} BIND (<{predicate}> AS ?p)"


def _text(iri: str) -> str:
    return json.dumps(iri, ensure_ascii=False)
