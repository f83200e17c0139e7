"""One call of the matcher: what was asked, and its input tables in a fixed form."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ingest.errors import UsageError
from ingest.matching.linkage import Linkage
from ingest.pipeline.tables import Tables, named

KINDS = ("authors", "grants", "journals", "organizations", "people", "publications")

LINKED_BY_SPLINK = ("authors", "grants", "people", "publications")

InFull = Callable[[str], str]
"""Turns a query for some known ids into a query for all that is known of them."""


@dataclass(frozen=True)
class Job:
    """The arguments of `ingest.matching.match`. The strings other than `kind` name tables."""

    kind: str
    incoming: str
    known: str | None
    into: str
    forbidden: str | None = None
    identifiers_only: bool = False
    models: Path | None = None
    in_full: InFull | None = None
    keeps_scores: bool = True  # in m_scored, for training
    linkages: list[Linkage] = field(default_factory=list)  # what Splink was given, for training

    def predict(self, db: Tables, linkage: Linkage) -> None:
        self.linkages.append(linkage)
        linkage.predict(db)

    def has_known(self, db: Tables) -> bool:
        return self.known is not None and db.has(f"from {self.known}")

    def known_in_full(self, ids: str) -> str:
        """A query for the rows of the known entities that have turned out to be candidates."""
        return self.in_full(ids) if self.in_full else f"from {self.known} where id::varchar in ({ids})"

    def allows(self, record: str, candidate: str) -> str:
        """An SQL condition: no verdict forbids this pair. Give qualified columns, as in allows("p.id", "p.match")."""
        if self.forbidden is None:
            return "true"
        return f"""not exists (from {self.forbidden} verdict
            where verdict.id::varchar = {record} and verdict.match::varchar = {candidate})"""


def matcher_of(kind: str) -> ModuleType:
    """The module that matches a kind. It has `match(db, job)` and, if it scores pairs, their `FIELDS`."""
    if kind not in KINDS:
        raise UsageError(f"Cannot match {kind!r}. Choose one of: {', '.join(KINDS)}.")
    return import_module(f"ingest.matching.{kind}")


def input_sql(db: Tables, table: str | None, texts: Sequence[str], lists: Sequence[str] = (), most: int = -1) -> str:
    """A query for an input table with just `id` and the named columns, whichever of them it has.

    Texts are trimmed varchar, null if empty. Lists are varchar[] without empty items, never null; they may arrive as
    text with | between items, and are cut to `most` items. No table gives no rows.
    """
    types = dict(db.tuples(f"select column_name, column_type from (describe {table})")) if table else {}
    columns = ["id::varchar as id" if table else "null::varchar as id"]
    for column in texts:
        value = f"nullif(trim({named(column)}::varchar), '')" if column in types else "null::varchar"
        columns.append(f"{value} as {named(column)}")
    columns += [f"{_list_sql(named(column), types.get(column), most)} as {named(column)}" for column in lists]
    return f"select {', '.join(columns)} " + (f"from {table}" if table else "where false")


def _list_sql(column: str, column_type: str | None, most: int) -> str:
    if column_type is None:
        return "[]::varchar[]"
    items = f"({column}::varchar[])" if column_type.endswith("[]") else f"string_split({column}::varchar, '|')"
    return f"coalesce([trim(item) for item in {items}[:{most}] if trim(item) <> ''], [])"


@contextmanager
def scratch(db: Tables, keep: str = "") -> Iterator[None]:
    """Drops the tables named m_* that were made inside the block."""
    listing = "select table_name from duckdb_tables() where starts_with(table_name, 'm_')"
    before = {keep, *db.column(listing)}
    try:
        yield
    finally:
        if made := set(db.column(listing)) - before:
            db.drop(*map(named, made))
