"""Reads a Parquet file into a table of text."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from ingest.errors import InputError
from ingest.pipeline.sql import exact_file
from ingest.pipeline.tables import Tables, named, quoted

SIGNATURE = b"PAR1\x15"  # the magic word, and the first byte of the page or footer that follows
WIDEST_DECIMAL = 38  # digits; DuckDB reads a wider one as a double


def read_parquet(db: Tables, path: Path, content: bytes, into: str) -> list[str]:
    """Makes `into(line, c0, c1, ...)` and returns the headers. The first row is line 2, as below a header row."""
    with TemporaryDirectory(prefix="vivo-ingest-") as folder:
        (copy := Path(folder) / "table").write_bytes(content)
        source = f"read_parquet({exact_file(copy)}, hive_partitioning = false)"
        try:
            declared = [_item_type(field.type) for field in pq.read_schema(copy)]
            _spell_wide_decimals(copy, declared)
            columns = db.tuples(f"select column_name, column_type from (describe from {source})")
            cells = [
                f"nullif({_text(named(name), kind, declared[n])}, '') as c{n}" for n, (name, kind) in enumerate(columns)
            ]
            any_cell = f"coalesce({', '.join(f'c{n}' for n in range(len(cells)))})"
            numbered = f"select row_number() over () + 1 as line, {', '.join(cells)} from {source}"
            db.make(into, f"from ({numbered}) where {any_cell} is not null")
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            reason = str(error).splitlines()[0].replace(str(copy), path.name)
            raise InputError(f"{path} is a cut-off or damaged Parquet file ({reason}).") from error
    return [name for name, _ in columns]


def _item_type(declared: pa.DataType) -> pa.DataType:
    """The type itself, or that of a list's items."""
    return _item_type(declared.value_type) if hasattr(declared, "value_type") else declared


def _spell_wide_decimals(file: Path, declared: list[pa.DataType]) -> None:
    """Writes the file again with such columns as text, if it has any."""

    def spelled(value: object) -> object:
        return list(map(spelled, value)) if isinstance(value, list) else None if value is None else f"{value:f}"

    wide = [n for n, kind in enumerate(declared) if pa.types.is_decimal(kind) and kind.precision > WIDEST_DECIMAL]
    if not wide:
        return
    with pq.ParquetFile(file) as reader:
        table = reader.read()
    for n in wide:
        table = table.set_column(n, table.column_names[n], pa.array(spelled(table.column(n).to_pylist())))
    pq.write_table(table, file)


def _text(value: str, kind: str, declared: pa.DataType) -> str:
    """SQL that spells a value as a workbook's cell is spelled. DuckDB's `kind` says less than the file declares."""
    if kind.endswith("[]"):  # an empty item keeps its place, since lists in neighbouring columns run in step
        item = _text("item", kind[:-2], declared)
        return f"array_to_string(list_transform({value}, lambda item: coalesce({item}, '')), '|')"
    if pa.types.is_decimal(declared):
        unpadded = rf"regexp_replace({value}::varchar, '(\.\d*[1-9])0+$|\.0+$', '\1')"
        return rf"regexp_replace({unpadded}, '^(-?)(\.|$)', '\10\2')"  # DuckDB may leave out a leading zero
    if kind in ("DOUBLE", "FLOAT"):
        return rf"nullif(regexp_replace({value}::varchar, '\.0$', ''), 'nan')"
    if kind.startswith("TIMESTAMP"):
        local = _local_time(value, getattr(declared, "tz", None))
        return f"regexp_replace(replace({local}::varchar, ' ', 'T'), 'T00:00:00$', '')"
    return f"decode({value})" if kind == "BLOB" else f"{value}::varchar"


def _local_time(value: str, zone: str | None) -> str:
    """In UTC, a midnight east of Greenwich falls on the day before. Arrow's zones are names or offsets."""
    if offset := re.fullmatch(r"([+-])(\d\d):?(\d\d)?", zone or ""):
        return f"({value}::timestamp {offset[1]} to_minutes({int(offset[2]) * 60 + int(offset[3] or 0)}))"
    return f"timezone({quoted(zone)}, {value}::timestamptz)" if zone else f"{value}::timestamp"
