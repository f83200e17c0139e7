"""Puts text into SQL as text."""

import glob
from collections.abc import Iterable
from pathlib import Path

# Without this option, COPY renames tmp_NAME over an existing file, which loses its links, its mode and any tmp_NAME.
IN_PLACE = "use_tmp_file false"
# A hash of each row of a query. hash() alone misses many changes in text, as macros.sql explains for quick_hash.
ROW_HASH = "hash(hash(*columns(*)), hash(unpack('1234' || columns(*)::varchar)))"


def constant(value: object) -> str:
    """A text, a number or a truth value in SQL."""
    return quoted(value) if isinstance(value, str) else str(value)


def quoted(text: str | Path) -> str:
    """The text as an SQL string literal, for the places where DuckDB takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"


def listed(texts: Iterable[str]) -> str:
    """The texts as the right side of `in`."""
    return f"({', '.join(map(quoted, texts))})"


def named(identifier: str) -> str:
    """The text as an SQL column or table name."""
    return '"' + identifier.replace('"', '""') + '"'


def repeats(number: str, rows: str) -> str:
    """A query for the `key`s that more than one row has. Sorting numbers takes half as long as grouping them."""
    return f"from (select {number} as key from {rows}) qualify key = lag(key) over (order by key)"


def parquet(folder: Path, table: str) -> str:
    """A saved table, for a FROM clause. patches.py describes its files."""
    whole, dropped, patch = (parquet_file(folder, table + part) for part in ("", ".dropped", ".patch"))
    if (folder / f"{table}.patch.parquet").exists():
        return f"(from {whole} whole natural anti join {dropped} dropped union all by name from {patch})"
    return whole


def parquet_file(folder: Path, name: str) -> str:
    return f"read_parquet({exact_file(folder / f'{name}.parquet')}, hive_partitioning = false)"


def exact_file(path: Path) -> str:
    """A file to read, as an SQL literal. DuckDB would take brackets in its name for a pattern.

    No pattern matches a name with a backslash, but DuckDB then tries the text as it stands.
    """
    return quoted(path if "\\" in path.as_posix() else glob.escape(str(path)))
