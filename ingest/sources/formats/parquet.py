"""Reads a Parquet file into a table of text."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ingest.errors import InputError
from ingest.tables import Tables, named, quoted

SIGNATURE = b"PAR1\x15"  # the magic word, and the first byte of the page or footer that follows


def read_parquet(db: Tables, path: Path, content: bytes, into: str) -> list[str]:
    """Makes `into(line, c0, c1, ...)` and returns the headers. The first row is line 2, as below a header row."""
    with TemporaryDirectory(prefix="vivo-ingest-") as folder:
        (copy := Path(folder) / "table").write_bytes(content)
        source = f"read_parquet({quoted(copy)}, hive_partitioning = false)"
        try:
            columns = db.tuples(f"select column_name, column_type from (describe from {source})")
            cells = [f"nullif({_text(named(name), kind)}, '') as c{n}" for n, (name, kind) in enumerate(columns)]
            any_cell = f"coalesce({', '.join(f'c{n}' for n in range(len(cells)))})"
            numbered = f"select row_number() over () + 1 as line, {', '.join(cells)} from {source}"
            db.make(into, f"from ({numbered}) where {any_cell} is not null")
        except duckdb.Error as error:
            reason = str(error).splitlines()[0].replace(str(copy), path.name)
            raise InputError(f"{path} is a cut-off or damaged Parquet file ({reason}).") from error
    return [name for name, _ in columns]


def _text(value: str, kind: str) -> str:
    """SQL that spells a value as a workbook's cell is spelled."""
    if kind.endswith("[]"):  # an empty item keeps its place, since lists in neighbouring columns run in step
        return f"array_to_string(list_transform({value}, lambda item: coalesce({_text('item', kind[:-2])}, '')), '|')"
    if kind in ("DOUBLE", "FLOAT"):
        return rf"nullif(regexp_replace({value}::varchar, '\.0$', ''), 'nan')"
    if kind.startswith("TIMESTAMP"):
        return f"regexp_replace(replace({value}::timestamp::varchar, ' ', 'T'), 'T00:00:00$', '')"
    return f"decode({value})" if kind == "BLOB" else f"{value}::varchar"
