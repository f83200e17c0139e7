"""The tables and macros of the quality stage."""

from pathlib import Path

from ingest.tables import Tables

# Cells that are no part of a record's own account, so that matching never sees them.
FILLED = "filled:"  # a value made up for the field that follows
CHANGED = "changed:"  # a count that is higher the later the field's value changed

# An override has a row for each field that it replaces. With a `detail`, it replaces only that.
OVERRIDES = "id bigint, record bigint, field varchar, detail varchar, wrong varchar, value varchar, cells varchar"
HEADERS = "source varchar, headers varchar[]"
CHOICES = "kind varchar, field varchar, way varchar, sources varchar[]"
MEASURES = (
    "stage varchar, source varchar, field varchar, records bigint, given bigint, incorrect bigint, inconsistent bigint"
)
TABLES = {
    "overrides": OVERRIDES,
    "spent_overrides": "id bigint, source varchar",
    "headers": HEADERS,
    "last_headers": HEADERS,
    "choices": CHOICES,
    "measures": MEASURES,
}


def load_macros(db: Tables) -> None:
    db.run((Path(__file__).parent / "macros.sql").read_text(encoding="utf-8"))


def start_quality(db: Tables) -> None:
    """A night fills some of these beforehand. `check` and `convert` leave them empty."""
    load_macros(db)
    db.run("; ".join(f"create table if not exists {name} ({schema})" for name, schema in TABLES.items()))
