"""Applies a mapping to a tree, whichever language its paths are written in."""

import hashlib
import json
import re
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from ingest.config.mapping import Mapping, RecordSet
from ingest.errors import UsageError, suggestion
from ingest.model.shapes.inputs import KEY, Input, inputs_of
from ingest.model.shapes.model import Shapes
from ingest.model.values.numbers import THREE_DECIMALS
from ingest.sources.record import Item, Record, Rejected, Skipped, Value

Node = Any
# What a record says for each input: one list of texts for each item of the field. A plain field has one item.
Found = dict[Input, list[list[str]]]


class Paths(Protocol):
    """Compiles paths. One that is not valid raises ValueError."""

    def nodes(self, path: str) -> Callable[[Node], Sequence[Node]]: ...

    def texts(self, path: str) -> Callable[[Node], list[str]]:
        """A value that is there but blank gives '', since lists that run in step have to keep their places."""

    def test(self, path: str) -> Callable[[Node], bool]: ...


def record_sets(mapping: Mapping, kind: str | None) -> dict[str, RecordSet]:
    """The sets that are in use, by where they stand in the configuration, each with its kind."""
    sets: dict[str, RecordSet] = {f"mapping.records.{name}": each for name, each in sorted(mapping.records.items())}
    if mapping.fields or not sets:
        sets["mapping"] = mapping
    return {
        name: each.model_copy(update={"kind": each.kind or mapping.kind or kind})
        for name, each in sets.items()
        if each.enabled
    }


def inputs_for(kind: str | None, shapes: Shapes, setting: str = "") -> dict[str, Input]:
    kinds = [each.name for each in shapes.whole_kinds]
    if kind not in kinds:
        problem = f'"{kind}" is unknown' if kind else "is missing"
        raise UsageError(f"{setting}kind: {problem}. {suggestion(kind or '', kinds)}")
    return inputs_of(shapes, shapes.kinds[kind])


class Plan:
    """One set of records, compiled. Raises UsageError, naming the setting, for a mistake in it."""

    def __init__(self, name: str, wanted: RecordSet, shared_where: str | None, paths: Paths, shapes: Shapes) -> None:
        self.name, self.kind, self.wanted = name, wanted.kind or "", wanted
        self.inputs = inputs_for(wanted.kind, shapes, f"{name}.")
        self.tests = [self.compiled("where", paths.test, path) for path in {shared_where, wanted.where} if path]
        self.lists = {
            self._list_named(field): self.compiled(f"lists.{field}", paths.nodes, path)
            for field, path in wanted.lists.items()
            if path
        }
        self.codes = {
            self._input("codes", field): {code.casefold(): value for code, value in table.items()}
            for field, table in wanted.codes.items()
        }
        self.cells = {
            self._input("fields", field): self.compiled(f"fields.{field}", paths.texts, path)
            for field, path in wanted.fields.items()
            if path
        }
        self.numbers: set[str] = set()  # those whose point would else be taken to group thousands

    def note_number(self, text: str) -> str:
        if re.fullmatch(THREE_DECIMALS, text):
            self.numbers.add(text)
        return text

    def compiled(self, setting: str, compile_path: Callable[[str], Any], path: str) -> Any:
        try:
            return compile_path(path)
        except ValueError as error:
            raise UsageError(f"{self.name}.{setting}: {path} is not a valid path: {error}") from error

    def item(self, node: Node, place: str) -> Item:
        return self.left_out(node, place) or self.record(self._found(node), place)

    def left_out(self, node: Node, place: str) -> Skipped | None:
        return None if all(test(node) for test in self.tests) else Skipped(place, "left out by the mapping's condition")

    def record(self, found: Found, place: str) -> Item:
        """Where no id is mapped at all, the record's content is its key."""
        for given in self.codes.keys() & found.keys():
            codes = self.codes[given]
            found[given] = [[t and codes.get(t.casefold(), codes.get("*", t)) for t in item] for item in found[given]]
        for given in found if self.numbers else ():
            if given.value_type == "amount":
                found[given] = [[t + "0" * (t in self.numbers) for t in item] for item in found[given]]
        fields = _fields(found)
        key = fields.pop(KEY) if KEY in fields else _digest(fields)
        return (
            Record(self.kind, key, place, fields) if isinstance(key, str) else Rejected(place, "the record has no key")
        )

    def _found(self, node: Node) -> Found:
        items = {field: select(node) for field, select in self.lists.items()}
        return {
            given: [texts(each) for each in items[given.field]]
            if given.field in items
            else in_step(split_lists(texts(node), given), given)
            for given, texts in self.cells.items()
        }

    def _input(self, setting: str, field: str) -> Input:
        if field not in self.inputs:
            raise UsageError(
                f"{self.name}.{setting}.{field}: {self.kind} have no such field. {suggestion(field, self.inputs)}"
            )
        return self.inputs[field]

    def _list_named(self, field: str) -> str:
        if not self._input("lists", field).many:
            raise UsageError(f"{self.name}.lists.{field}: {self.kind} have only one {field}. Map it under fields.")
        return self.inputs[field].field


def plans(mapping: Mapping, kind: str | None, paths: Paths, shapes: Shapes) -> list[Plan]:
    return [Plan(name, each, mapping.where, paths, shapes) for name, each in record_sets(mapping, kind).items()]


def split_lists(texts: list[str], given: Input) -> list[str]:
    """As in a table's cell, one text can hold a list."""
    if len(texts) == 1 and (given.many or given.many_details):
        return [text.strip() for text in texts[0].split("|")]
    return texts


def in_step(texts: list[str], given: Input) -> list[list[str]]:
    """Without a path to a list's items, the nth text of each detail belongs to the nth item."""
    return [[text] for text in texts] if given.many else [texts]


def _fields(found: Found) -> dict[str, Value]:
    """Of several texts for a field that holds one, the first is taken."""
    fields: dict[str, Value] = {}
    nested: dict[Input, list[dict[str, Any]]] = {}
    for given, items in found.items():
        if not given.detail:
            texts = [text for item in items for text in item if text]
            fields[given.field] = texts if given.many else texts[0] if texts else fields.get(given.field)
            continue
        holders = nested.setdefault(Input(given.field, "", "", given.many), [])
        holders.extend({} for _ in range(len(items) - len(holders)))
        for holder, item in zip(holders, items, strict=False):
            if texts := [text for text in item if text]:
                holder[given.detail] = texts if given.many_details else texts[0]
    for given, holders in nested.items():
        filled = [holder for holder in holders if holder]
        fields[given.field] = filled if given.many else filled[0] if filled else None
    return fields


def _digest(fields: dict[str, Value]) -> str | None:
    given = {name: value for name, value in fields.items() if value}
    return hashlib.sha256(json.dumps(given, sort_keys=True).encode()).hexdigest()[:32] if given else None
