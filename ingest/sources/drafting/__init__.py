"""`init --from FILE`: a first draft of a table's source block."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ingest.errors import InputError, UsageError, suggestion
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.inputs import KEY, inputs_of
from ingest.model.shapes.model import Shapes
from ingest.model.values import dates
from ingest.pipeline.tables import Tables
from ingest.sources.drafting.columns import Guess, guess_columns
from ingest.sources.drafting.grids import read_grids
from ingest.sources.drafting.keys import Key, choose_key
from ingest.sources.drafting.kinds import likeliest
from ingest.sources.drafting.vocabulary import COMMON_HEADERS

ENDING_KINDS = ("positions", "memberships")


@dataclass(frozen=True)
class Draft:
    """Every guess is open to the operator's eye: what is not listed under `columns` is not read."""

    name: str
    toml: str
    to_do: list[str]  # what the operator must settle before the source is of use


def draft_source(path: Path, workspace: Path, kind: str | None = None, sheet: str | None = None) -> Draft:
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    shapes = load_shapes(workspace.resolve() / "ontology")
    kinds = [each for each in shapes.whole_kinds if not kind or kind == each.name]
    if kind and not kinds:
        raise UsageError(f'The kind "{kind}" is unknown. {suggestion(kind, (k.name for k in shapes.whole_kinds))}')
    expected = {*COMMON_HEADERS, *(name for each in kinds for name in inputs_of(shapes, each))}
    stem = path.name.partition(".")[0]
    with Tables() as db:
        grids = read_grids(db, path, expected, sheet)
        guess = likeliest([guess_columns(grid, shapes, each) for grid in grids for each in kinds], stem)
        key = choose_key(guess)
        settings = list(_settings(guess, key))
    name = re.sub(r"^[^a-z]+|[^a-z0-9_-]", "", (sheet or kind or stem).lower()) or guess.kind.name
    relative = os.path.relpath(path, workspace)
    lines = [
        f"[sources.{name}]",
        f"kind = {_toml(guess.kind.name)}",
        f"path = {_toml(str(path.resolve()) if relative.startswith('..') else relative)}",
        *([f"sheet = {_toml(guess.grid.sheet)}"] if guess.grid.sheet else []),
        *(f"# sheet not read: {_toml(grid.sheet)}" for grid in grids if grid is not guess.grid),
        *(f"# {_on_one_line(remark)}" for remark in key.remarks),
        f"key = {_toml(key.headers)}  # "
        + ("rows that share a key are combined" if key.headers else "to be filled in: the columns that identify a row"),
        *settings,
        f"\n[sources.{name}.columns]",
        *(_column(shapes, guess, field) for field in guess.columns),
        *(f"# needed, and not found: {field}" for field in guess.missing),
        *(f"# not read: {_toml(header)}" for header in guess.unread if header not in key.headers),
    ]
    return Draft(name, "\n".join(lines) + "\n", list(_to_do(name, guess, key)))


def _column(shapes: Shapes, guess: Guess, field: str) -> str:
    given = guess.inputs[field]
    target = shapes.target(guess.kind, given.field) if given.detail == KEY else None
    line = f"{_toml(field) if '.' in field else field} = {_toml(guess.columns[field])}"
    return line + (f"  # keys in a source of {target.name}" if target else "")


def _to_do(name: str, guess: Guess, key: Key) -> Iterator[str]:
    if guess.missing:
        yield (
            f"No column was found for {' or '.join(guess.missing)}, which {guess.kind.name} need. "
            f"Name it under [sources.{name}.columns], or correct the kind."
        )
    if not key.headers:
        yield (
            f"No safe key was found, so {name} will not be read until it has one.\n"
            + "".join(f"  {_on_one_line(remark)}\n" for remark in key.remarks)
            + f'Under [sources.{name}], name the columns that identify a row for good: key = ["..."]\n'
            "Rows that share a key are combined, and a row without one is rejected."
        )


def _settings(guess: Guess, key: Key) -> Iterator[str]:
    grid, columns = guess.grid, guess.columns
    if guess.kind.name in ENDING_KINDS:
        yield 'absent = "end"  # one that leaves the file has ended'
    # The operator may yet choose any column as the key.
    if markers := grid.null_markers([*columns.values(), *key.headers] if key.headers else grid.headers):
        yield f"null = {_toml(markers)}"
    for field, header in columns.items():
        given = guess.inputs[field]
        if given.many and (given.detail == KEY or field == "keywords") and not grid.share(header, r".*\|.*"):
            marks = [mark for mark in ";," if grid.share(header, f".*{mark}.*")]
            yield from (f"split.{field} = {_toml(mark)}" for mark in marks[:1])
    texts = [
        text
        for field in ("start", "end", "date")
        if field in columns
        for text in grid.db.column(f"from {grid.values(columns[field])}")
    ]
    if any(map(dates.needs_order, texts)) and not dates.settled_order(texts):
        yield '# date_order = "day-first"  # or "month-first": the dates do not show which'


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _on_one_line(text: str) -> str:
    """A header may hold a line break, which would end a comment."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
