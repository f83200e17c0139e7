"""The external store's endpoint, which answers queries in the forms that the local store does."""

from collections.abc import Sequence
from pathlib import Path

from pyoxigraph import QueryResultsFormat, RdfFormat, Store, parse_query_results

from ingest.config.staging import Staging
from ingest.errors import IngestError, UsageError
from ingest.production.base import Declined
from ingest.production.http import Denied, media_type
from ingest.production.sparql import RESULTS, SparqlEndpoint
from ingest.staging.names import PREFIXES
from ingest.staging.place import staging_section
from ingest.staging.queries import Result
from ingest.staging.syntax import check_syntax, gives_graph

DECLARATIONS = "".join(f"PREFIX {name}: <{iri}> " for name, iri in PREFIXES.items())


class StagingEndpoint(SparqlEndpoint):
    account = ("STAGING_USER", "STAGING_PASSWORD")

    @classmethod
    def of_workspace(cls, folder: Path) -> "StagingEndpoint":
        return cls(Staging.model_validate(staging_section(folder / "ingest.toml")), folder)

    def answer(self, query: str, default_graphs: Sequence[str], named_graphs: Sequence[str]) -> Result:
        check_syntax(query)  # keeps updates from a server that would take them here too
        is_graph = gives_graph(query)
        types = self.triple_types if is_graph else (RESULTS, "application/json")
        form = {"query": DECLARATIONS + query, "default-graph-uri": default_graphs, "named-graph-uri": named_graphs}
        reply = self.connection.post(self.query_url, form, self.headers | {"Accept": ", ".join(types)})
        if reply.status_code != 200 or media_type(reply) not in types:
            failure = self._failure(reply)
            if isinstance(failure, Declined) and failure.final and not isinstance(failure, Denied):
                raise UsageError(f"The staging store refused the query: {failure}")
            raise failure
        try:
            return _graph(reply.content) if is_graph else _table(reply.content)
        except SyntaxError as error:
            raise IngestError(f"The staging store's answer was cut off or cannot be read: {error}") from error


def _graph(reply: bytes) -> Result:
    triples = Store()
    triples.load(reply, RdfFormat.N_TRIPLES, lenient=True)
    return triples.query("CONSTRUCT WHERE { ?s ?p ?o }")


def _table(reply: bytes) -> Result:
    """Parsing is lazy, so it is done twice: a server that gives up halfway must not pass for a shorter result."""
    parse_query_results(reply, QueryResultsFormat.JSON).serialize(format=QueryResultsFormat.TSV)
    return parse_query_results(reply, QueryResultsFormat.JSON)
