"""Brings the items of a format's reader into `raw_rows`, `raw_cells` and `raw_findings`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import blake2b
from itertools import islice

from ingest.pipeline.tables import Tables
from ingest.sources.feed import RAW_CELLS, RAW_FINDINGS, RAW_ROWS, ROWS_PER_FILE, Feed, InputFile
from ingest.sources.record import Deleted, Item, Record, Rejected, Value

BATCH = 2_000


def add_items(db: Tables, feed: Feed, file: InputFile, number: int, items: Iterable[Item]) -> None:
    numbered, mapped = enumerate(items, number * ROWS_PER_FILE), cache(feed.mapped)
    while batch := list(islice(numbered, BATCH)):
        rows: list[tuple[object, ...]] = []
        cells: list[tuple[object, ...]] = []
        findings: list[tuple[object, ...]] = []
        for row, item in batch:
            place = f"{file.name} {item.place}"
            if isinstance(item, Record):
                own = [(name, *cell) for name, value in item.fields.items() for cell in _cells(value) if cell[2]]
                content, fields = _content(item.kind, own), mapped(item.kind, tuple(item.fields))
                rows.append((row, number, place, item.kind, item.key, item.extra, False, fields, content))
                cells += ((row, content, item.kind, *cell) for cell in own)
            elif isinstance(item, Deleted):
                rows.append((row, number, place, item.kind, item.key, item.extra, True, "", None))
            else:
                level, key = ("rejected", item.key) if isinstance(item, Rejected) else ("skipped", None)
                findings.append((number, level, feed.name, feed.kind, key, place, None, None, item.reason, 1, None))
        for table, schema, added in (
            ("raw_rows", RAW_ROWS, rows),
            ("raw_cells", RAW_CELLS, cells),
            ("raw_findings", RAW_FINDINGS, findings),
        ):
            if added:
                db.append(table, schema, added)


def _content(kind: str, cells: object) -> int:
    return int.from_bytes(blake2b(repr((kind, cells)).encode(), digest_size=8).digest(), signed=True)


def _cells(value: Value) -> Iterator[tuple[str, int, str]]:
    items = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    for n, item in enumerate(items, 1):
        if isinstance(item, str):
            yield "", n, item
        elif isinstance(item, Mapping):
            for detail, texts in item.items():
                yield from ((detail, n, text) for text in ([texts] if isinstance(texts, str) else texts or ()))
