"""Query results as rows, or in the standard formats."""

import csv
import io
from typing import BinaryIO

from pyoxigraph import Literal, QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat

from ingest.errors import UsageError
from ingest.pipeline.spreadsheets import guarded
from ingest.staging.queries import Result
from ingest.terms import XSD

RESULT_FORMATS = {
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
}
GRAPH_FORMATS = {
    "table": RdfFormat.N_TRIPLES,
    "nt": RdfFormat.N_TRIPLES,
    "ttl": RdfFormat.TURTLE,
    "xml": RdfFormat.RDF_XML,
}
NUMBERS = {XSD + name for name in ("integer", "decimal", "double", "float")}


def rows_of(result: Result) -> list[dict[str, str | None]] | None:
    """None for a result that is a graph."""
    if isinstance(result, QueryBoolean):
        return [{"answer": "true" if result else "false"}]
    if isinstance(result, QuerySolutions):
        names = [variable.value for variable in result.variables]
        return [{name: getattr(row[name], "value", None) for name in names} for row in result]
    return None


def write_result(result: Result, format: str, out: BinaryIO) -> None:
    formats = GRAPH_FORMATS if isinstance(result, QueryTriples) else RESULT_FORMATS
    if format not in formats:
        raise UsageError(f"For this kind of query, --format is one of: {', '.join(formats)}.")
    if isinstance(result, QueryTriples):
        result.serialize(out, GRAPH_FORMATS[format])
    elif isinstance(result, QuerySolutions) and format == "csv":
        _write_csv(result, out)
    else:
        result.serialize(out, RESULT_FORMATS[format])


def _write_csv(solutions: QuerySolutions, out: BinaryIO) -> None:
    """The standard CSV, except that text which a spreadsheet would run gets an apostrophe."""
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(variable.value for variable in solutions.variables)
    writer.writerows(map(_cell, row) for row in solutions)
    text.detach()


def _cell(term: object) -> object:
    value = getattr(term, "value", "")
    return guarded(value) if isinstance(term, Literal) and term.datatype.value not in NUMBERS else value
