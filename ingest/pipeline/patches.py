"""Saves a large table as the Parquet file of an earlier folder, plus what has changed since. `sql.parquet` reads it.

Beside NAME.parquet may lie NAME.dropped.parquet, whose one column names the rows that no longer count, and
NAME.patch.parquet, with the rows that have come since.
"""

import os
from pathlib import Path

from ingest.pipeline.sql import parquet, parquet_file
from ingest.pipeline.tables import Tables

PATCH_SHARE = 0.15  # past this, the table is written whole again


def save_changes(db: Tables, name: str, folder: Path, earlier: Path | None, keys: str, rows: str) -> None:
    """Saves the earlier table, with the query `rows` in place of those whose key is in the one-column query `keys`."""
    whole = folder / f"{name}.parquet"
    if earlier is None:
        db.save(rows, whole)
        return
    if not db.has(keys):
        save_unchanged(name, folder, earlier)
        return
    dropped, patch = keys, rows
    if (earlier / f"{name}.patch.parquet").exists():
        dropped = f"from ({keys}) union from {parquet_file(earlier, name + '.dropped')}"
        patch = _replaced(parquet_file(earlier, name + ".patch"), keys, rows)
    size = f"greatest((select count(*) from ({patch})), (select count(*) from ({dropped})))"
    if db.value(f"select {size} > {PATCH_SHARE} * count(*) from {parquet_file(earlier, name)}"):
        db.save(_replaced(parquet(earlier, name), keys, rows), whole)
        return
    os.link(earlier / whole.name, whole)
    db.save(dropped, folder / f"{name}.dropped.parquet")
    db.save(patch, folder / f"{name}.patch.parquet")


def save_unchanged(name: str, folder: Path, earlier: Path) -> None:
    for path in earlier.glob(f"{name}.*parquet"):
        os.link(path, folder / path.name)


def _replaced(table: str, keys: str, rows: str) -> str:
    return f"from {table} earlier natural anti join ({keys}) keys union all by name from ({rows})"
