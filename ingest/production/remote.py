"""A production on a server: VIVO itself, or any SPARQL 1.1 store."""

from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest.config.model import Production as Settings
from ingest.errors import IngestError
from ingest.pipeline.tables import Tables
from ingest.production.base import Declined, Store, Taken, Unreachable
from ingest.production.comparing import compare_quads
from ingest.production.dump import Dump
from ingest.production.http import shown
from ingest.production.pieces import Download, graph_names
from ingest.production.sparql import SparqlEndpoint
from ingest.production.vivo import VivoEndpoint
from ingest.state.database import now


class Remote(Store):
    def __init__(self, settings: Settings, folder: Path, dump: Dump | None) -> None:
        self.settings, self.folder, self.dump, self.graph = settings, folder, dump, settings.graph

    @cached_property
    def endpoint(self) -> SparqlEndpoint:
        """Made when first needed, so that a night that reads a dump needs no password."""
        return (VivoEndpoint if self.settings.kind == "vivo" else SparqlEndpoint)(self.settings, self.folder)

    def snapshot(self, db: Tables, last_mark: str) -> Taken:
        if self.dump:
            return self.dump.snapshot(db, last_mark)
        at = now()
        try:
            with TemporaryDirectory(prefix="vivo-ingest-") as scratch:
                Download(self.endpoint, self.settings.piece_triples, Path(scratch)).into(db, "quads")
        except (Unreachable, Declined) as error:
            raise IngestError(f"There is no whole snapshot, so nothing was changed: {error}.") from error
        compare_quads(db, "quads")
        return Taken(at, "")

    def check(self) -> str:
        """An update that names no triple shows whether the account may write."""
        graphs = graph_names(self.endpoint)
        try:
            self.update(f"DELETE DATA {{ GRAPH <{self.graph}> {{ }} }}")
        except (Unreachable, Declined) as error:
            raise IngestError(f"queries work, but updates do not: {error}") from error
        findings = [f"{shown(self.settings.url or '')} takes queries and updates"]
        if self.graph not in graphs:
            findings.append(f"the graph {self.graph} is empty")
        return "; ".join([*findings, self.dump.check()] if self.dump else findings)

    def construct(self, query: str) -> bytes:
        return self.endpoint.construct(query)

    def update(self, request: str) -> None:
        self.endpoint.update(request)

    def close(self) -> None:
        if endpoint := self.__dict__.pop("endpoint", None):
            endpoint.connection.session.close()
