"""Records that need no mapping, because their keys are input names, as a table's headers can be."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.model.shapes.inputs import KEY, Input
from ingest.sources.formats.headers import header_key
from ingest.sources.formats.json_input import list_at
from ingest.sources.formats.mapped import Found, Node, Plan, in_step, split_lists
from ingest.sources.record import Item


class Names:
    """Finds a kind's inputs, whatever their letter case and spacing. `scalar` spells a value as text."""

    def __init__(self, inputs: dict[str, Input], scalar: Callable[[Any], str]) -> None:
        self.scalar = scalar
        by_key = {header_key(name): given for name, given in inputs.items()}
        self.find: Callable[[str], Input | None] = cache(lambda name: by_key.get(header_key(name)))

    def count(self, names: Iterable[str]) -> int:
        return len(set(map(self.find, names)) - {None})

    def found(self, record: Any) -> Found:
        found: Found = {}
        for name in sorted(record) if isinstance(record, dict) else ():
            if given := self.find(name):
                for each, items in self._field(given, list_at(record, name)).items():
                    if each not in found or (any(map(any, items)) and header_key(name) == header_key(each.field)):
                        found[each] = items  # a field's own name outranks an alias
        return found

    def _field(self, given: Input, values: list[Any]) -> Found:
        if len(values) == 1 and isinstance(wrapper := values[0], dict) and len(wrapper) == 1:
            (name,) = wrapper
            if not self.find(f"{given.field}.{name}"):  # as <author> inside <authors>
                values = list_at(wrapper, name)
        if not any(isinstance(value, dict) for value in values):
            return {given: in_step(split_lists([self.scalar(value) for value in values], given), given)}
        found: Found = {}
        for n, value in enumerate(values):
            details = (
                {self.find(f"{given.field}.{name}"): value[name] for name in value} if isinstance(value, dict) else {}
            )
            for detail, texts in (details or {given: value}).items():
                if detail:
                    found.setdefault(detail, [[] for _ in values])[n] = [self.scalar(text) for text in list_at(texts)]
        return found


def flat_items(
    path: Path,
    plan: Plan,
    names: Names,
    records: Callable[[], Iterable[tuple[str, Node]]],
    content_of: Callable[[Node], Any],
) -> Iterator[Item]:
    """Reads twice: a key that any record has is a column, and a record that leaves it out has no value for it."""
    keys: set[str] = set()
    is_empty = True
    for _, node in records():
        is_empty = False
        keys.update(content if isinstance(content := content_of(node), dict) else ())
    columns = sorted(set(filter(None, map(names.find, keys))), key=str)
    if not is_empty and all(column.field == KEY for column in columns):
        seen = ", ".join(sorted(keys)[:20]) or "none"
        raise InputError(f"{path} has no field of {plan.kind}, so it needs a mapping. The names in its records: {seen}")
    blank: Found = {column: [] for column in columns}
    for place, node in records():
        yield plan.left_out(node, place) or plan.record(blank | names.found(content_of(node)), place)
