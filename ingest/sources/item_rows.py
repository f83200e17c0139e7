"""Brings the items of a format's reader into `raw_rows` and `raw_cells`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from ingest.findings import NOTED
from ingest.sources.feed import RAW_CELLS, RAW_ROWS, ROWS_PER_FILE, Feed, InputFile
from ingest.sources.record import Deleted, Item, Record, Rejected, Value
from ingest.tables import Tables

BATCH = 2_000


def add_items(db: Tables, feed: Feed, file: InputFile, number: int, items: Iterable[Item]) -> None:
    numbered = enumerate(items, number * ROWS_PER_FILE)
    while batch := list(islice(numbered, BATCH)):
        rows: list[tuple[object, ...]] = []
        cells: list[tuple[object, ...]] = []
        findings: list[tuple[object, ...]] = []
        for row, item in batch:
            place = f"{file.name} {item.place}"
            if isinstance(item, Record):
                rows.append((row, number, place, item.kind, item.key, item.extra, False, sorted(item.fields)))
                cells += (
                    (row, field, *cell) for field, value in item.fields.items() if value for cell in _cells(value)
                )
            elif isinstance(item, Deleted):
                rows.append((row, number, place, item.kind, item.key, item.extra, True, []))
            elif isinstance(item, Rejected):
                findings.append(("rejected", feed.name, feed.kind, item.key, place, None, None, item.reason, 1))
            else:
                findings.append(("skipped", feed.name, feed.kind, None, place, None, None, item.reason, 1))
        db.append("raw_rows", RAW_ROWS, rows)
        db.append("raw_cells", RAW_CELLS, cells)
        db.append("findings", NOTED, findings)


def _cells(value: Value) -> Iterator[tuple[str, int, str]]:
    items = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    for n, item in enumerate(items, 1):
        if isinstance(item, str):
            yield "", n, item
        elif isinstance(item, Mapping):
            for detail, texts in item.items():
                yield from ((detail, n, text) for text in ([texts] if isinstance(texts, str) else texts or ()))
