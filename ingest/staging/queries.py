"""SPARQL on the staging store."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pyoxigraph
from pyoxigraph import Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from ingest.errors import UsageError, suggestion
from ingest.model.shipped import shipped
from ingest.staging.names import PREFIXES
from ingest.staging.place import Place

Result = QuerySolutions | QueryBoolean | QueryTriples


def named_queries(site_folder: Path | None = None) -> dict[str, str]:
    """By name. A query's first line, a comment, says what it finds."""
    folders = [shipped("sparql"), *([site_folder] if site_folder else [])]
    return {
        path.stem: path.read_text(encoding="utf-8-sig") for folder in folders for path in sorted(folder.glob("*.rq"))
    }


def run_query(
    store: Place,
    query: str,
    values: Mapping[str, str],
    default_graphs: Sequence[str] = (),
    named_graphs: Sequence[str] = (),
) -> Result:
    """Unless graphs are named, the default graph is production with the pending changes made.

    `values` gives variables their text or IRI.
    """
    query = with_values(query, values)
    try:
        if store.external:
            from ingest.staging.endpoint import StagingEndpoint

            endpoint = StagingEndpoint.of_workspace(store.folder)
            with endpoint.connection.session:
                return endpoint.answer(query, default_graphs, named_graphs)
        ask = partial(pyoxigraph.Store.read_only(str(store.folder)).query, query, prefixes=PREFIXES)
        if default_graphs or named_graphs:
            return ask(default_graph=[*map(NamedNode, default_graphs)], named_graphs=[*map(NamedNode, named_graphs)])
        return ask()
    except SyntaxError as error:
        raise UsageError(f"This is not a SPARQL query: {error}") from error
    except RuntimeError as error:  # such as a function that Oxigraph lacks
        raise UsageError(f"The query cannot be run: {error}") from error


def may_see_adds(query: str) -> bool:
    """False only if the query surely reads no graph but the default one and the other three, by their usual names."""
    others = r"\s+ingest:(retractions|provenance|ontology)[\s{]"
    return re.search(rf"(?i:FROM|GRAPH)(?!{others})|\\[uU]", query) is not None


def with_values(query: str, values: Mapping[str, str]) -> str:
    """A named query marks each variable that can be set with `VALUES ?name { UNDEF }`, or a default in its place."""
    for name, text in values.items():
        term = _iri(text) if re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', text) else Literal(text)
        clause = f"VALUES ?{name} {{ {term} }}"
        query, found = re.subn(rf"(?i)VALUES\s+\?{re.escape(name)}\s*\{{[^}}]*\}}", clause.replace("\\", "\\\\"), query)
        if not found:
            raise UsageError(f"The query has no VALUES ?{name} {{ ... }} to set.")
    return query


def _iri(text: str) -> NamedNode:
    try:
        return NamedNode(text)
    except ValueError as error:
        raise UsageError(f"SPARQL cannot name {text}: {error}") from error


def query_text(given: str, named: Mapping[str, str]) -> str:
    """A query given by its name, its file or its text."""
    if given in named or "{" in given or given.lower().startswith(("describe ", "prefix ")):
        return named.get(given, given)
    if Path(given).is_file():
        return Path(given).read_text(encoding="utf-8-sig")
    raise UsageError(f'"{given}" is neither a query, a file nor a named query. {suggestion(given, named)}')
