"""SPARQL on the staging store."""

import re
from collections.abc import Mapping
from pathlib import Path

import pyoxigraph
from pyoxigraph import DefaultGraph, Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples

from ingest.errors import UsageError, suggestion
from ingest.shipped import shipped
from ingest.staging.names import ADDS, PREFIXES, RETRACTIONS

Result = QuerySolutions | QueryBoolean | QueryTriples


def named_queries(site_folder: Path | None = None) -> dict[str, str]:
    """By name. A query's first line, a comment, says what it finds."""
    folders = [shipped("sparql"), *([site_folder] if site_folder else [])]
    return {
        path.stem: path.read_text(encoding="utf-8-sig") for folder in folders for path in sorted(folder.glob("*.rq"))
    }


def run_query(store: Path, query: str, values: Mapping[str, str], *, production_only: bool = False) -> Result:
    """The default graph is production with the pending changes made. `values` gives variables their text or IRI."""
    graphs: list[DefaultGraph | NamedNode] = [DefaultGraph(), NamedNode(RETRACTIONS if production_only else ADDS)]
    try:
        return pyoxigraph.Store.read_only(str(store)).query(
            _with_values(query, values),
            prefixes=PREFIXES,
            default_graph=None if _names_its_graphs(query) else [*graphs],
        )
    except SyntaxError as error:
        raise UsageError(f"This is not a SPARQL query: {error}") from error


def _names_its_graphs(query: str) -> bool:
    return (
        re.search(r"(?i)\bFROM\s+(NAMED\s+)?(<|\w*:)", re.sub(r'"(?:[^"\\]|\\.)*"|(?m:^\s*#.*)', "", query)) is not None
    )


def _with_values(query: str, values: Mapping[str, str]) -> str:
    """A named query marks each variable that can be set with `VALUES ?name { UNDEF }`, or a default in its place."""
    for name, text in values.items():
        term = NamedNode(text) if re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', text) else Literal(text)
        clause = f"VALUES ?{name} {{ {term} }}"
        query, found = re.subn(rf"(?i)VALUES\s+\?{re.escape(name)}\s*\{{[^}}]*\}}", clause.replace("\\", "\\\\"), query)
        if not found:
            raise UsageError(f"The query has no VALUES ?{name} {{ ... }} to set.")
    return query


def query_text(given: str, named: Mapping[str, str]) -> str:
    """A query given by its name, its file or its text."""
    if given in named or "{" in given or given.lower().startswith(("describe ", "prefix ")):
        return named.get(given, given)
    if Path(given).is_file():
        return Path(given).read_text(encoding="utf-8-sig")
    raise UsageError(f'"{given}" is neither a query, a file nor a named query. {suggestion(given, named)}')
