"""Sends one record through the cleaning that a whole file gets, in tables of its own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from pyarrow import parquet

from ingest.config.model import Source
from ingest.errors import InputError
from ingest.model.shapes.catalog import load_catalog
from ingest.pipeline.tables import Tables
from ingest.sources.cells import load_inputs
from ingest.sources.feed import Feed, InputFile
from ingest.sources.parsing import parse_source
from ingest.state.tables import FINDINGS

Cell = tuple[str, str, int, str]  # field, detail, n, value


@contextmanager
def one_row(feed: Feed, row: Mapping[str, object]) -> Iterator[Feed]:
    """The feed with this row in place of its files."""
    with TemporaryDirectory(prefix="vivo-ingest-") as scratch:
        texts = {name: pa.array([_text(value)], pa.string()) for name, value in row.items()}
        parquet.write_table(pa.table(texts), path := Path(scratch) / "record.parquet")
        yield replace(feed, files=[InputFile("the record", path)], cache=None)


def _text(value: object) -> str | None:
    return "|".join(map(str, value)) if isinstance(value, list) else None if value is None else str(value)


def cells_of(feed: Feed, field: str, text: str) -> list[Cell]:
    """The clean cells for one field's text. Raises InputError if the field cannot take it."""
    plain = Source.model_validate({"kind": feed.kind, "date_order": feed.source.date_order})
    with Tables() as db, one_row(replace(feed, source=plain), {"id": "1", field: text}) as single:
        load_catalog(db, feed.shapes)
        load_inputs(db, feed.shapes)
        db.load("read_findings", FINDINGS)
        db.run("create macro record_id(source, kind, key) as 0::bigint")
        parse_source(db, single)
        if problem := db.value("select min(problem) from read_findings where level = 'refused'"):
            raise InputError(f'{field} cannot be "{text}": {problem}.')
        return db.tuples("select field, detail, n, value from new_cells order by all")
