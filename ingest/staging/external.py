"""Keeps an external SPARQL store equal to an edition of staging.

The store's graph `ingest:edition` names the workspace and has a mark, which says what the store holds. It is moved
before the first request of an update and after the last, so an update that broke off is known and can be repeated.
"""

import sys
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from pyoxigraph import RdfFormat, parse

from ingest.errors import IngestError, UsageError
from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Row, Tables
from ingest.production.base import patiently
from ingest.production.http import shown
from ingest.production.sparql import SparqlEndpoint, packed
from ingest.site import Site
from ingest.staging.editions import Edition
from ingest.staging.endpoint import StagingEndpoint
from ingest.staging.names import EDITION, GRAPHS
from ingest.terms import INGEST

CLAIMED, LOADING = "claimed", "loading"
ENVELOPE = 500  # bytes of a request that are left for the verb and the graphs
OWNER, MARK = (f"<{EDITION}> <{INGEST}{name}>" for name in ("workspace", "mark"))
MARKER = f"GRAPH <{EDITION}> {{ {OWNER} ?owner . {MARK} ?mark }}"
ANYTHING = "{ ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } }"
NEEDS_ITS_OWN = "Staging needs an empty store or dataset of its own. Correct staging.url"


class ExternalStore:
    def __init__(self, site: Site, folder: Path) -> None:
        assert site.config.staging
        self.settings, self.production, self.folder = site.config.staging, site.config.production, folder
        self.endpoint, self.address = StagingEndpoint(self.settings, folder), shown(self.settings.url)
        self.owner = sha256(f"staging {site.config.namespace} {site.iri_key}".encode()).hexdigest()[:32]

    def __enter__(self) -> "ExternalStore":
        return self

    def __exit__(self, *_: object) -> None:
        self.endpoint.connection.session.close()

    def check(self) -> str:
        """An update that names no triple shows whether the account may write."""
        mark = self._own_mark()
        self.endpoint.update(f"DELETE DATA {{ GRAPH <{EDITION}> {{ }} }}")
        return f"{self.address} takes queries and updates, and " + ("holds staging" if mark else "is empty")

    def holds(self, edition: Edition) -> bool:
        return self._marker() == [{"owner": self.owner, "mark": edition.mark}]

    def catch_up(self, db: Tables, edition: Edition) -> None:
        """Needs the edition's `all_triples`. Hold the staging lock."""
        mark = self._own_mark()
        if mark in (None, CLAIMED):
            self._claim()
        if mark in edition.follows and edition.unsent.exists():
            unsent = parquet(edition.folder, "unsent")
            self._move_mark(edition.partial_mark)
            self._send(db, "DELETE", f"from {unsent} where not comes")
            self._send(db, "INSERT", f"from {unsent} where comes")
            self._move_mark(edition.mark)
        elif mark != edition.mark:
            self._move_mark(LOADING)
            self._update("; ".join(["CLEAR DEFAULT", *(f"DROP SILENT GRAPH <{graph}>" for graph in GRAPHS)]))
            self._send(db, "INSERT", edition.quads(db))
            self._move_mark(edition.mark)
        edition.unsent.unlink(missing_ok=True)

    def _marker(self) -> list[dict[str, str]]:
        return self.endpoint.select(f"SELECT ?owner ?mark {{ {MARKER} }}")

    def _own_mark(self) -> str | None:
        """None for an empty store. Refuses one that holds anything of others'."""
        marker = self._marker()
        if any(row["owner"] != self.owner for row in marker):
            raise UsageError(f"{self.address} holds another workspace's staging. {NEEDS_ITS_OWN}, or empty the store.")
        ours = ", ".join(f"<{graph}>" for graph in (*GRAPHS, EDITION))
        others = f"GRAPH ?g {{ }} FILTER (?g NOT IN ({ours})) FILTER EXISTS {{ GRAPH ?g {{ ?s ?p ?o }} }}"
        if found := self.endpoint.select(f"SELECT ?g {{ {others if marker else ANYTHING} }} LIMIT 1"):
            where = f"the graph {found[0]['g']}" if "g" in found[0] else "its default graph"
            raise UsageError(f"{self.address} holds data that is not staging's, in {where}. {NEEDS_ITS_OWN}.")
        return marker[0]["mark"] if marker else None

    def _claim(self) -> None:
        """The store itself tests that it is empty, in case the update endpoint belongs to another."""
        marker = MARKER.replace("?owner", f'"{self.owner}"').replace("?mark", f'"{CLAIMED}"')
        self._update(f"INSERT {{ {marker} }} WHERE {{ FILTER NOT EXISTS {{ {ANYTHING} }} }}")
        try:
            self._expect(CLAIMED)
            if self.endpoint.select(f"SELECT ?mark {{ {MARK} ?mark }}"):
                raise UsageError(
                    f"{self.address} shows its named graphs in its default graph, where retractions would then "
                    "appear. Turn off the store's union default graph."
                )
            if self.production.kind == "sparql" and self._production_has(marker):
                raise UsageError(f"{self.address} is production under another address. {NEEDS_ITS_OWN}.")
        except IngestError:
            self._update(f"DELETE DATA {{ {marker} }}")
            raise

    def _production_has(self, marker: str) -> bool:
        production = SparqlEndpoint(self.production, self.folder)
        with production.connection.session:
            return bool(production.select(f"SELECT (1 AS ?found) {{ {marker} }}"))

    def _move_mark(self, mark: str) -> None:
        self._update(f"""
            DELETE {{ GRAPH <{EDITION}> {{ {MARK} ?mark }} }} INSERT {{ GRAPH <{EDITION}> {{ {MARK} "{mark}" }} }}
            WHERE {{ {MARKER} FILTER (?owner = "{self.owner}") }}""")
        self._expect(mark)

    def _expect(self, mark: str) -> None:
        if patiently(self._marker) != [{"owner": self.owner, "mark": mark}]:
            raise UsageError(
                f"{self.address} does not show what was just written. Check that staging.update_url is the same store."
            )

    def _update(self, request: str) -> None:
        patiently(partial(self.endpoint.update, request))

    def _send(self, db: Tables, verb: str, quads: str) -> None:
        rows = db.stream(f"select g, statement(s, p, o) as text, strlen(url_encode(text)) + 3 as size from ({quads})")
        left_out: list[Row] = []
        for batch in packed(rows, lambda row: int(row["size"]), self.settings.batch_bytes - ENVELOPE):
            if not _is_valid(batch):
                left_out += [row for row in batch if not _is_valid([row])]
                batch = [row for row in batch if _is_valid([row])]
            self._update(f"{verb} DATA {{\n{''.join(_blocks(batch))}}}")
        if left_out and verb == "INSERT":
            print(
                f"The staging store lacks {len(left_out):,} of the triples, since SPARQL cannot spell them. "
                f"The first: {left_out[0]['text'][:300]}",
                file=sys.stderr,
            )


def _is_valid(batch: list[Row]) -> bool:
    """Production may hold broken IRIs and language tags, for which a store would refuse the whole request."""
    try:
        triples = parse("\n".join(row["text"] for row in batch), RdfFormat.N_TRIPLES)
        return sum(1 for _ in triples) == len(batch)
    except SyntaxError:
        return False


def _blocks(batch: list[Row]) -> Iterator[str]:
    for graph, rows in groupby(sorted(batch, key=lambda row: row["g"]), lambda row: row["g"]):
        statements = "".join(row["text"] + "\n" for row in rows)
        yield f"GRAPH <{graph}> {{\n{statements}}}\n" if graph else statements
