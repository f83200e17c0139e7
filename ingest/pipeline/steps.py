"""Declares steps: each makes its tables once, from the tables and values that it says it reads.

A step is an SQL file, named after its table, or a function under `@step`. docs/architecture.md explains the options.
"""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path

from ingest.terms import expand_prefixes

PACKAGE = Path(__file__).parent.parent
OPTION = re.compile(r"^-- ([a-z ]+): (.*(?:\n--  +.*)*)", re.MULTILINE)
OPTIONS = {"reads", "per", "slice", "stands for", "lookup", "only if", "else", "columns", "make", "version"}
DIRTY_ROOTS = "dirty_roots"


@dataclass(frozen=True)
class Step:
    name: str
    reads: tuple[str, ...]
    makes: tuple[str, ...]
    sql: str = ""
    function: Callable[..., None] | None = None
    view: bool = False
    per_root: bool = False
    sliced: bool = False  # its query covers all roots, and the runner keeps the rows of those in the batch
    stands_for: tuple[str, ...] = ()  # large tables whose rows change only together with this slice's
    lookup: str = ""  # the column by which per-root steps find its rows
    only_if: tuple[str, ...] = ()  # it does not run while all of these are empty
    fallback: str = ""  # the table that it then equals
    columns: Mapping[str, str] = field(default_factory=dict)  # or else, the columns of its empty tables
    versioned_by_content: tuple[str, ...] = ()
    versioned_as: Mapping[str, str] = field(default_factory=dict)  # a table that changes only when another does

    @property
    def inputs(self) -> tuple[str, ...]:
        further = [*self.only_if, *[self.fallback] * bool(self.fallback), *[DIRTY_ROOTS] * self.sliced]
        return tuple(dict.fromkeys([*self.reads, *further]))

    @property
    def parameters(self) -> list[str]:
        """The values among its reads: `$name` in SQL, and a function's parameters after `db`."""
        if self.function:
            return list(inspect.signature(self.function).parameters)[1:]
        return [name for name in self.reads if f"${name}" in self.sql]


def step(
    *,
    reads: str,
    makes: str | Mapping[str, str],
    only_if: str = "",
    fallback: str = "",
    view: bool = False,
    per_root: bool = False,
    versioned_by_content: str = "",
    versioned_as: Mapping[str, str] | None = None,
) -> Callable[[Callable[..., None]], Step]:
    """Names are separated by spaces. With `only_if` and no `fallback`, `makes` gives each table's columns."""

    def declare(function: Callable[..., None]) -> Step:
        values = list(inspect.signature(function).parameters)[1:]
        return Step(
            name=f"{function.__module__.removeprefix('ingest.')}.{function.__name__}",
            reads=(*reads.split(), *values),
            makes=tuple(makes.split() if isinstance(makes, str) else makes),
            function=function,
            view=view,
            per_root=per_root,
            only_if=tuple(only_if.split()),
            fallback=fallback,
            columns={} if isinstance(makes, str) else makes,
            versioned_by_content=tuple(versioned_by_content.split()),
            versioned_as=versioned_as or {},
        )

    return declare


def alias(name: str, table: str) -> Step:
    """A step by which one table goes under another's name."""
    return Step(name, (table,), (name,), sql=f"from {table}", view=True)


@cache
def steps_in(*folders: str) -> tuple[Step, ...]:
    """All the steps that are declared under some folders of the package."""
    paths = [path for folder in folders for path in sorted((PACKAGE / folder).rglob("*"))]
    return tuple(found for path in paths if path.suffix in (".py", ".sql") for found in _declared(path))


def _declared(path: Path) -> Iterator[Step]:
    text, name = path.read_text(encoding="utf-8"), ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
    if path.suffix == ".sql" and "\n-- reads: " in text:
        yield _sql_step(name, path.stem, text)
    elif path.suffix == ".py" and "\n@step(" in text:
        members = vars(import_module(f"ingest.{name}")).values()
        yield from (member for member in members if isinstance(member, Step) and member.name.startswith(f"{name}."))


def _sql_step(name: str, table: str, text: str) -> Step:
    options = {key: " ".join(value.replace("--", "").split()) for key, value in OPTION.findall(text)}
    assert options.keys() <= OPTIONS, f"{name} has an unknown option"

    def names(option: str) -> tuple[str, ...]:
        return tuple(options.get(option, "").replace(",", " ").split())

    return Step(
        name=name,
        reads=names("reads"),
        makes=(table,),
        sql=expand_prefixes(re.sub(r"\A(--.*\n)+", "", text)),
        view=options.get("make") == "view",
        per_root="root" in (options.get("per"), options.get("slice")),
        sliced="slice" in options,
        stands_for=names("stands for"),
        lookup=options.get("lookup", ""),
        only_if=names("only if"),
        fallback=options.get("else", ""),
        columns={table: options["columns"]} if "columns" in options else {},
        versioned_by_content=(table,) * (options.get("version") == "content"),
    )
