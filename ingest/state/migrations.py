"""Brings `state/` up to the present format. Each step can be repeated, so one that is cut off loses nothing."""

import sqlite3
from pathlib import Path

from ingest.pipeline.sql import named, parquet_file
from ingest.pipeline.tables import Tables
from ingest.state.nights import make_durable
from ingest.state.tables import NIGHT_TABLES

TABLES_2 = {
    "lines": "proposals",
    "line_triples": "proposal_triples",
    "watches": "preconditions",
    "watched": "precondition_triples",
}
COLUMNS_2 = {
    "line": "proposal",
    "owner": "root",
    "owner_kind": "root_kind",
    "unit": "scope",
    "weak": "fill_only",
    "print": "fingerprint",
}
WITH_RULE = ("edits", "offers", "proposals")


def to_format_2(state: Path, connection: sqlite3.Connection) -> None:
    """Format 2 renames some tables and columns, and adds the merge rule behind each edit."""
    nights = [state / "nights" / str(number) for (number,) in connection.execute("select night from nights")]
    runs = [state / "runs" / str(number) for (number,) in connection.execute("select run from runs")]
    with Tables() as db:
        for folder in filter(Path.is_dir, [*nights, *runs]):
            for path in sorted(folder.glob("*.parquet")):
                _rewrite(db, path)
            for name, columns in NIGHT_TABLES.items() if folder in nights else ():
                if not (folder / f"{name}.parquet").exists():
                    db.load("missing", columns)
                    _replace(db, "from missing", folder / f"{name}.parquet")
            make_durable(folder)
    connection.execute("alter table verdicts rename column lines to proposals")


def _rewrite(db: Tables, path: Path) -> None:
    table, name = parquet_file(path.parent, path.stem), TABLES_2.get(path.stem, path.stem)
    old = db.columns(f"from {table}")
    columns = [f"{named(column)} as {named(COLUMNS_2.get(column, column))}" for column in old]
    columns += ["null::varchar as rule"] * (name in WITH_RULE and "rule" not in old)
    if COLUMNS_2.keys() & old:
        _replace(db, f"select {', '.join(columns)} from {table}", path)
    path.replace(path.with_stem(name))


def _replace(db: Tables, query: str, path: Path) -> None:
    db.save(query, partial := path.with_suffix(".partial"))
    make_durable(path.parent)
    partial.replace(path)
