"""The tables and macros of the quality stage."""

from pathlib import Path

from ingest.pipeline.tables import Tables

# Cells that are no part of a record's own account, so that matching never sees them.
FILLED = "filled:"  # a value made up for the field that follows
CHANGED = "changed:"  # a count that is higher the later the field's value changed

# An override has a row for each field that it replaces. With a `detail`, it replaces only that.
OVERRIDES = "id bigint, record bigint, field varchar, detail varchar, wrong varchar, value varchar, cells varchar"
HEADERS = "source varchar, headers varchar[]"
LAST_DAYS = "source varchar, day varchar"  # when last night's files were fetched
MEASURES = (
    "stage varchar, source varchar, field varchar, records bigint, given bigint, incorrect bigint, inconsistent bigint"
)


def load_macros(db: Tables) -> None:
    db.define(Path(__file__).parent / "macros.sql")
