"""Cleans a table's values in bulk: each distinct text once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

from ingest.model.values import VALUE_TYPES
from ingest.model.values.refusal import Refused
from ingest.pipeline.sql import listed
from ingest.pipeline.tables import Tables

Cleaner = Callable[[str], str]
CLEANERS = {name: value_type.clean for name, value_type in VALUE_TYPES.items() if value_type.clean}
BATCH = 50_000


def map_distinct(
    db: Tables, query: str, into: str, schema: str, rows_for: Callable[..., Iterable[Sequence[object]]]
) -> None:
    """Makes `into` of what `rows_for` gives for each distinct row of the query. Python holds a batch at a time."""
    db.run(f"create or replace table {into} ({schema})")
    db.make(unmapped := f"{into}_to_do", f"select distinct * from ({query})")
    for start in count(0, BATCH):
        batch = db.tuples(f"from {unmapped} where rowid >= {start} and rowid < {start + BATCH}")
        if mapped := [row for given in batch for row in rows_for(*given)]:
            db.append(into, schema, mapped)
        if len(batch) < BATCH:
            break
    db.drop(unmapped)


def clean_distinct(db: Tables, query: str, into: str, cleaners: dict[str, Cleaner] = CLEANERS) -> None:
    """Makes `into(type, text, value, problem)` for the query's (type, text) rows that cleaning changes or refuses."""

    def changed(value_type: str, text: str) -> Iterator[tuple[str, str, str | None, str | None]]:
        try:
            if (value := cleaners[value_type](text)) != text:
                yield value_type, text, value, None
        except Refused as refusal:
            yield value_type, text, None, str(refusal)

    texts = f"select type, text from ({query}) where type in {listed(cleaners)} and text is not null"
    map_distinct(db, texts, into, "type varchar, text varchar, value varchar, problem varchar", changed)
