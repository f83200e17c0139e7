"""The DuckDB connection in which every stage keeps its tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from copy import copy
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from ingest.pipeline.engine import Engine
from ingest.pipeline.sql import IN_PLACE, named, quoted

__all__ = ["Row", "Tables", "named", "quoted"]

Row = dict[str, Any]
T = TypeVar("T")
MEMORY, MEMORY_FORM = "3GB", r"^\d+ ?[MG]B$"
PER_CONNECTION = "set enable_progress_bar = false; set TimeZone = 'UTC'"

ARROW_TYPES = {
    "varchar": pa.string(),
    "varchar[]": pa.list_(pa.string()),
    "boolean": pa.bool_(),
    "integer": pa.int32(),
    "bigint": pa.int64(),
    "ubigint": pa.uint64(),
    "double": pa.float64(),
    "blob": pa.binary(),
}


class Tables:
    """A scratch database. `spill` is where work goes that does not fit in `memory`."""

    def __init__(self, spill: Path | None = None, memory: str = MEMORY) -> None:
        settings: dict[str, Any] = {"autoinstall_known_extensions": False, "temp_directory": str(spill or "")}
        if spill:
            settings["memory_limit"] = memory
        self.connection = duckdb.connect(config=settings)
        self.engine = Engine()
        self.check: Callable[[str], None] = lambda _: None  # sees each statement before it runs
        self._defined: set[Path] = set()
        self.run(PER_CONNECTION)
        self.run("set wal_autocheckpoint = '1TB'")  # or even a database in memory pauses to compress its tables
        self.define(Path(__file__).parent / "macros.sql")

    def __enter__(self) -> "Tables":
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    def in_schema(self, schema: str) -> "Tables":
        """Another connection, fit for another thread. It makes its tables in the schema, and finds those first."""
        other = copy(self)
        other.connection, other.check = self.connection.cursor(), lambda _: None
        other.run(f"{PER_CONNECTION}; create schema if not exists {schema}; set search_path = '{schema},main'")
        return other

    @contextmanager
    def in_background(self, work: Callable[[], T]) -> Iterator[Future[T]]:
        """Starts work that uses this connection. It is interrupted if the block ends first."""
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work)
            try:
                yield future
            finally:
                while not wait([future], timeout=0.05).done:
                    self.connection.interrupt()

    def run(self, sql: str, **parameters: object) -> None:
        self._execute(sql, parameters)

    def _execute(self, sql: str, parameters: Mapping[str, object]) -> duckdb.DuckDBPyConnection:
        self.check(sql)
        return self.connection.execute(sql, parameters)

    def define(self, macros: Path) -> None:
        """Runs a file of macros, unless it has been run."""
        if macros not in self._defined:
            self.run(macros.read_text(encoding="utf-8"))
            self._defined.add(macros)

    def make(self, table: str, sql: str, **parameters: object) -> int:
        """Creates or replaces a table with a query's result. Returns the number of rows."""
        return int(self.value(f"create or replace table {table} as {sql}", **parameters))

    def create_views(self, queries: Mapping[str, str]) -> None:
        if queries:
            self.run("; ".join(f"create or replace view {name} as {query}" for name, query in queries.items()))

    def sizes(self, tables: Sequence[str]) -> dict[str, int]:
        return dict(self.tuples(" union all ".join(f"select '{table}', count(*) from {table}" for table in tables)))

    def materialize(self, *views: str) -> None:
        """Puts tables in the views' places, to be changed or read often."""
        for view in views:
            if self.has("from duckdb_views() where view_name = $name", name=view):
                self.run(f"create table kept_ as from {view}; drop view {view}; alter table kept_ rename to {view}")

    def drop(self, *tables: str, what: str = "table") -> None:
        self.run("; ".join(f"drop {what} if exists {table}" for table in tables))

    def value(self, sql: str, **parameters: object) -> Any:
        rows = self.tuples(sql, **parameters)
        return rows[0][0] if rows else None

    def has(self, sql: str, **parameters: object) -> bool:
        return bool(self.tuples(f"select 1 from ({sql}) limit 1", **parameters))

    def column(self, sql: str, **parameters: object) -> list[Any]:
        return [row[0] for row in self.tuples(sql, **parameters)]

    def tuples(self, sql: str, **parameters: object) -> list[tuple[Any, ...]]:
        return self._execute(sql, parameters).fetchall()

    def rows(self, sql: str, **parameters: object) -> list[Row]:
        return list(self.stream(sql, **parameters))

    def stream(self, sql: str, **parameters: object) -> Iterator[Row]:
        """Yields a large result row by row. Run nothing else on these tables until it is used up."""
        result = self._execute(sql, parameters)
        names = [column[0] for column in result.description]
        while batch := result.fetchmany(10_000):
            yield from (dict(zip(names, row, strict=True)) for row in batch)

    def columns(self, table: str) -> list[str]:
        return self.column(f"select column_name from (describe {table})")

    def load(self, table: str, schema: str, rows: Iterable[Sequence[object]] = ()) -> None:
        """Creates or replaces a table from Python rows. The schema reads like "id varchar, n integer"."""
        if rows := list(rows):
            self.make(table, "from " + self._register(schema, rows))
            self.connection.unregister("python_rows")
        else:
            self.run(f"create or replace table {table} ({schema})")

    def append(self, table: str, schema: str, rows: Iterable[Sequence[object]]) -> None:
        self.run(f"insert into {table} by name from {self._register(schema, rows)}")
        self.connection.unregister("python_rows")

    def save(self, sql: str, path: Path, *, in_place: bool = False) -> None:
        """Our own files may be hard links to an earlier night's, so only a user's file is written `in_place`."""
        options = "format parquet, compression zstd, compression_level 1" + f", {IN_PLACE}" * in_place
        self.run(f"copy ({sql}) to {quoted(path)} ({options})")

    def write_lines(self, sql: str, path: Path) -> None:
        """Writes a query's one column as lines of text, exactly as they are."""
        pieces = self.text_of(sql, lines_at_once=20_000)
        first = next(pieces, b"")  # a query that fails leaves the file as it was
        with path.open("wb") as file:
            file.writelines(chain([first], pieces))

    def text_of(self, sql: str, lines_at_once: int) -> Iterator[bytes]:
        """A query's one column as lines, in pieces. Arrow keeps texts end to end, so none becomes a Python object."""
        result = self.connection.sql(f"select concat(line, chr(10)) from ({sql}) lines(line)")
        for batch in result.to_arrow_reader(lines_at_once):
            _, offsets, texts = batch.column(0).buffers()
            yield texts[: memoryview(offsets).cast("i")[len(batch)]].to_pybytes()

    def _register(self, schema: str, rows: Iterable[Sequence[object]]) -> str:
        fields = [column.split() for column in schema.split(",")]
        columns = list(zip(*rows, strict=True)) or [() for _ in fields]
        arrays = [pa.array(values, ARROW_TYPES[kind]) for values, (_, kind) in zip(columns, fields, strict=True)]
        self.connection.register("python_rows", pa.table(arrays, names=[name.strip('"') for name, _ in fields]))
        return "python_rows"
