"""Cleans a table's values in bulk: each distinct text once."""

from collections.abc import Callable

from ingest.tables import Tables
from ingest.values import VALUE_TYPES
from ingest.values.refusal import Refused

Cleaner = Callable[[str], str]
CLEANERS = {name: value_type.clean for name, value_type in VALUE_TYPES.items() if value_type.clean}


def clean_distinct(db: Tables, query: str, into: str, cleaners: dict[str, Cleaner] = CLEANERS) -> None:
    """Makes `into(type, text, value, problem)` for the query's (type, text) rows that cleaning changes or refuses."""
    changed: list[tuple[str, str, str | None, str | None]] = []
    distinct = f"select distinct type, text from ({query}) where list_contains($types, type) and text is not null"
    for value_type, text in db.tuples(distinct, types=list(cleaners)):
        try:
            if (value := cleaners[value_type](text)) != text:
                changed.append((value_type, text, value, None))
        except Refused as refusal:
            changed.append((value_type, text, None, str(refusal)))
    db.load(into, "type varchar, text varchar, value varchar, problem varchar", changed)
