"""Makes the tables that are asked for, running only the steps whose inputs have changed.

Every table has a version: a hash of its step and of the versions that this read or, where declared, of its own rows.
So a version can be known without the table, which is then made only if a step that has to run reads it.
"""

import hashlib
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ingest.pipeline.sql import ROW_HASH, constant
from ingest.pipeline.steps import DIRTY_ROOTS, Step
from ingest.pipeline.tables import Tables

EMPTY = "empty"  # the version of every table that is known to have no rows
NO_NEWS = "no news"  # the `outside` of an input that only repeats what earlier nights made
LARGE = 100_000  # rows; such a table is dropped once no step has use for it


def version_of(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


@dataclass
class Memo:
    """What a runner has learnt, which a later one can start from. It is plain JSON."""

    versions: dict[str, Any] = field(default_factory=dict)  # by step: its inputs' version, and those of its tables
    rows: dict[str, Any] = field(default_factory=dict)  # by table: its version, and the rows that were fetched


@dataclass(frozen=True)
class Source:
    """Where a table of some version can be had without running a step.

    `outside` is the version of what it tells of the world, where that is less than its rows: last night's own tables
    tell nothing, and the verdicts since last night tell which verdict is the latest.
    """

    version: str
    attach: Callable[[], object]
    what: str = "view"
    outside: str | None = None


def in_place(version: str) -> Source:
    """For a value, or a table that the caller has made itself."""
    return Source(version, attach=lambda: None, what="")


@dataclass(frozen=True)
class Held:
    """A table or view that is in the database now. A view is no good without what it `reads`."""

    version: str
    what: str
    reads: tuple[str, ...] = ()
    size: int = 0


class Runner:
    # The tests put a check here, which refuses the reads and writes that a step has not declared.
    supervisor: ClassVar[Callable[["Runner", Step], AbstractContextManager[None]]] = lambda *_: nullcontext()

    def __init__(
        self, db: Tables, steps: Iterable[Step], memo: Memo | None = None, schemas: Mapping[str, str] | None = None
    ) -> None:
        """Of two steps that make one table, the later counts. `schemas` are what "columns: as in NAME" refers to."""
        self.db, self.memo, self.schemas = db, memo or Memo(), schemas or {}
        self.producers = {table: step for step in steps for table in step.makes}
        self.versioned_by_content = {table for step in self.producers.values() for table in step.versioned_by_content}
        self.values: dict[str, object] = {}
        self.inputs: dict[str, Source | Callable[[], Source]] = {}
        self.saved: dict[str, Source] = {}  # copies that stand in for a step's table of the same version
        self.targets: set[str] = set()  # all that will be asked for; if empty, nothing is dropped
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._assumed: Mapping[str, str] = {}
        self._versions: dict[str, str] = {}
        self._held: dict[str, Held] = {}
        self._asked: list[str] = []

    def give(self, name: str, source: Source | Callable[[], Source]) -> None:
        """Makes a table an input, in place of any step that would make it. Giving one again starts a new plan."""
        self.inputs[name] = source
        self._replan()

    def _replan(self) -> None:
        self._versions.clear()

    def add(self, step: Step) -> None:
        self.producers |= dict.fromkeys(step.makes, step)
        self._replan()

    def give_value(self, name: str, value: object, version: str, outside: str | None = None) -> None:
        self.values[name] = value
        self.give(name, replace(in_place(version), outside=outside))

    def give_values(self, **values: object) -> None:
        for name, value in values.items():
            self.give_value(name, value, version_of(value))

    def give_rows(
        self, name: str, columns: str, rows: Sequence[Sequence[object]] = (), outside: str | None = None
    ) -> None:
        self.give(name, replace(self.table_of(name, columns, rows), outside=outside))

    def give_query(self, name: str, query: str, version: str = "") -> None:
        self.give(name, self.view_of(name, query, version or version_of(query)))

    def table_of(self, name: str, columns: str, rows: Sequence[Sequence[object]] = ()) -> Source:
        return Source(version_of(rows) if rows else EMPTY, lambda: self.db.load(name, columns, rows), "table")

    def view_of(self, name: str, query: str, version: str) -> Source:
        return Source(version, lambda: self.db.run(f"create or replace view {name} as {query}"))

    def assume(self, versions: Mapping[str, str]) -> None:
        """Takes some inputs to have these versions, whatever their rows."""
        self._assumed = versions
        self._replan()

    def need(self, *tables: str) -> None:
        """Puts the tables into the database."""
        self._asked += tables
        for table in tables:
            self._provide(table)
        del self._asked[len(self._asked) - len(tables) :]

    def _provide(self, table: str) -> None:
        version, step = self.version(table), self._producer(table)
        held, saved = self._held.get(table), self.saved.get(table)
        if held and held.version == version and not held.reads:
            return
        if step and saved and saved.version == version:
            self._attach(table, saved)  # unlike a view, it needs no other table
        elif held and held.version == version:
            self.need(*held.reads)
        elif not step:
            self._attach(table, self._input(table))
        elif version == EMPTY and table in step.columns:
            columns = re.sub(r"as in (\w+)", lambda found: self.schemas[found[1]], step.columns[table])
            self._attach(table, self.table_of(table, columns))
        elif self._is_idle(step):
            self.need(step.fallback)
            self._attach(table, self.view_of(table, f"from {step.fallback}", version), reads=(step.fallback,))
        else:
            self._run(step)

    def rows(self, table: str) -> list[Any]:
        """The rows of a small table, in order. Those of the same version are remembered."""
        version = self.version(table)
        if self.memo.rows.get(table, [None])[0] != version:
            if version != EMPTY:
                self.need(table)
            self.memo.rows[table] = [version, [] if version == EMPTY else self.db.tuples(f"from {table} order by all")]
        return list(self.memo.rows[table][1])

    def version(self, table: str) -> str:
        if table not in self._versions:
            if step := self._producer(table):
                self._versions |= self._resolve(step)
            else:
                self._versions[table] = self._input(table).version
        return self._versions[table]

    def drop(self, table: str) -> None:
        if (held := self._held.pop(table, None)) and held.what:
            self.db.drop(table, what=held.what)

    def drop_if_large(self, table: str) -> None:
        """For a table that has been saved. A view may be all that keeps a large table in memory."""
        if (held := self._held.get(table)) and any(each.size > LARGE for each in self._held.values()):
            if held.size > LARGE or held.reads:
                self.drop(table)
            self._drop_used_up()

    def upstream(self, tables: Iterable[str], stop: Callable[[str], bool] = lambda _: False) -> set[str]:
        """The tables, and all that they are made from. It looks no further than a table for which `stop` holds."""
        found, waiting = set(), list(tables)
        while waiting:
            if (table := waiting.pop()) not in found:
                found.add(table)
                if (step := self._producer(table)) and not stop(table):
                    waiting += step.inputs
        return found

    def query_of(self, step: Step) -> str:
        values = {name: constant(self.values[name]) for name in step.parameters}
        return re.sub(r"\$(\w+)", lambda found: values.get(found[1], found[0]), step.sql)

    def _producer(self, table: str) -> Step | None:
        return None if table in self.inputs else self.producers[table]

    def _input(self, table: str) -> Source:
        source = self.inputs[table]
        if not isinstance(source, Source):
            return source()
        return replace(source, version=self._assumed[table]) if table in self._assumed else source

    def _is_idle(self, step: Step) -> bool:
        return bool(step.only_if) and all(self.version(table) == EMPTY for table in step.only_if)

    def _key(self, step: Step) -> str:
        return version_of(step.name, [self.version(table) for table in step.inputs])

    def _resolve(self, step: Step) -> dict[str, str]:
        """The versions of a step's tables. It runs the step if nothing else can tell them."""
        if self._is_idle(step):
            return dict.fromkeys(step.makes, self.version(step.fallback) if step.fallback else EMPTY)
        key = self._key(step)
        if step.view and self.versioned_by_content.isdisjoint(step.makes):
            return dict.fromkeys(step.makes, key)
        if self.memo.versions.get(step.name, [None])[0] != key:
            self._asked += step.makes
            self._run(step)
            del self._asked[-len(step.makes) :]
        return dict(self.memo.versions[step.name][1])

    def _attach(self, table: str, source: Source, reads: tuple[str, ...] = ()) -> None:
        self.drop(table)
        source.attach()
        self._held[table] = Held(source.version, source.what, reads)

    def _run(self, step: Step) -> None:
        key = self._key(step)
        self.need(*step.inputs)
        for table in step.makes:
            self.drop(table)
        sizes = self._execute(step)
        if step.view and self.versioned_by_content.isdisjoint(step.makes):
            self._held |= dict.fromkeys(step.makes, Held(key, "view", step.inputs))
            return
        if self.memo.versions.get(step.name, [None])[0] != key:
            versions = {table: self._new_version(table, key, sizes) for table in step.makes}
            versions |= {table: versions[other] for table, other in step.versioned_as.items()}
            self.memo.versions[step.name] = [key, versions]
        for table, version in self.memo.versions[step.name][1].items():
            self._held[table] = (
                Held(version, "view", step.inputs) if step.view else Held(version, "table", (), sizes[table])
            )
        self._drop_used_up(*step.makes)

    def _execute(self, step: Step) -> dict[str, int]:
        """Returns the number of rows in each table that it made."""
        start = time.monotonic()
        with type(self).supervisor(self, step):
            if step.function:
                step.function(self.db, *(self.values[name] for name in step.parameters))
                sizes = {} if step.view else self.db.sizes(step.makes)
            else:
                query = self.query_of(step)
                query = f"from ({query}) semi join {DIRTY_ROOTS} using (root)" if step.sliced else query
                what = "view" if step.view else "table"
                sizes = {step.makes[0]: self.db.value(f"create or replace {what} {step.makes[0]} as {query}")}
        self.seconds[step.name] += time.monotonic() - start
        return sizes

    def _new_version(self, table: str, key: str, sizes: dict[str, int]) -> str:
        if sizes.get(table) == 0:
            return EMPTY
        if table not in self.versioned_by_content:
            return key
        content = self.db.value(f"select sum({ROW_HASH}) from {table}")
        return EMPTY if content is None else version_of(content)

    def _drop_used_up(self, *latest: str) -> None:
        """A table that is needed after all is simply made again."""
        if self.targets and (large := {table for table, held in self._held.items() if held.size > LARGE}):
            for table in large - self._wanted(*latest):
                self.drop(table)

    def _wanted(self, *latest: str) -> set[str]:
        return self.upstream([*self.targets, *self._asked, *latest], stop=self._is_settled)

    def _is_settled(self, table: str) -> bool:
        """Whether the table can be had without reading any other."""
        version, held, saved = self._versions.get(table), self._held.get(table), self.saved.get(table)
        if held and held.version == version:
            return not held.reads
        return bool(saved and saved.version == version)
