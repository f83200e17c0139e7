"""Reads any JSON or JSON-lines file through a mapping whose paths are JMESPath."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import jmespath
from jmespath.exceptions import JMESPathError

from ingest.config.mapping import Mapping
from ingest.errors import InputError
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.model import Shapes
from ingest.sources.formats.flat import Names, flat_items
from ingest.sources.formats.json_input import documents, list_at, objects_at, text_at
from ingest.sources.formats.mapped import Plan, plans
from ingest.sources.record import Item

# JSONPath's root, and the step into a top-level array, whose items are read one by one anyway.
_ROOT = re.compile(r"^\$?(\[\*?\])?\.?")
ERRORS = ("error", "errors")


class Node(NamedTuple):
    value: Any
    parent: "Node | None" = None


class JsonPaths:
    """JMESPath, after one `../` for each step back to what holds a record or an item."""

    def search(self, path: str) -> Callable[[Node], Any]:
        steps_back, expression = re.findall(r"(?s)((?:\.\./)*)(.*)", path.strip())[0]
        try:
            compiled = jmespath.compile(expression.removeprefix("$.") or "@")
        except JMESPathError as error:
            raise ValueError('it is not JMESPath. Put a key that holds - or a space in "double quotes".') from error

        def search(node: Node) -> Any:
            for _ in range(len(steps_back) // 3):
                node = node.parent or Node(None)
            try:
                return compiled.search(node.value)
            except (JMESPathError, TypeError) as error:
                raise InputError(f"the path {path} fails on a record: {str(error)[:200]}") from error

        return search

    def nodes(self, path: str) -> Callable[[Node], list[Node]]:
        search = self.search(path)
        return lambda node: [Node(value, node) for value in list_at(search(node)) if value is not None]

    def texts(self, path: str) -> Callable[[Node], list[str]]:
        search = self.search(path)
        return lambda node: list(_texts(search(node), path))

    def test(self, path: str) -> Callable[[Node], bool]:
        search = self.search(path)
        return lambda node: search(node) not in (None, False, "", [], {})


def read(path: Path, kind: str | None, mapping: Mapping | None, shapes: Shapes | None = None) -> Iterator[Item]:
    mapping = mapping or Mapping()
    for plan in plans(mapping, kind, JsonPaths(), shapes or load_shapes()):
        yield from _items(path, plan)


def _items(path: Path, plan: Plan) -> Iterator[Item]:
    names = Names(plan.inputs, _scalar)

    def records() -> Iterator[tuple[str, Node]]:
        found = _records(path, plan, None if plan.cells else names)
        return ((f"{plan.kind} record {number}", node) for number, node in enumerate(found, 1))

    if plan.cells:
        return (plan.item(node, place) for place, node in records())
    return flat_items(path, plan, names, records, lambda node: node.value)


def _records(path: Path, plan: Plan, names: Names | None) -> Iterator[Node]:
    first, *rest = plan.wanted.each or [""]
    paths = JsonPaths()
    search = plan.compiled("each", paths.search, _ROOT.sub("", first))
    steps = [plan.compiled("each", paths.nodes, step) for step in rest]
    for document in map(Node, documents(path, plan.note_number)):
        found = _listed(path, document.value, names) if names and not first else search(document)
        if found is None:  # such as an error reply, which must not pass for an empty list
            raise InputError(f"{path} has nothing at {first or 'its top'}. {_keys_of(document.value)}")
        nodes = [Node(value, document) for value in list_at(found)]
        for step in steps:
            nodes = [inner for node in nodes for inner in step(node)]
        yield from nodes


def _listed(path: Path, document: Any, names: Names) -> Any:
    """The document's records: itself, unless it is an envelope around one list of them."""
    if not isinstance(document, dict) or "id" in map(str.lower, document):
        return [document]
    if _complains(document):
        return None
    own = names.count(document)
    inner = {key: value for key, value in document.items() if isinstance(value, dict | list) and not names.find(key)}
    fitting = [key for key, value in inner.items() if own < 2 and _most_names(value, names) > own]
    if len(fitting) > 1:
        choices = ", ".join(fitting)
        raise InputError(f'{path} has several lists ({choices}). Name one in the mapping: each = "{fitting[0]}"')
    if own and not fitting:
        return [document]
    contents = [inner[key] for key in fitting] or [value for value in inner.values() if value == []]
    contents = contents or list(inner.values())
    if len(contents) != 1:
        return None
    return contents[0] if isinstance(contents[0], list) else _listed(path, contents[0], names)


def _most_names(value: Any, names: Names) -> int:
    return max((names.count(each) for each in objects_at(value)), default=0)


def _complains(document: dict[str, Any]) -> bool:
    status = text_at(document, "status") or ""
    return bool(re.fullmatch(r"[45]\d\d", status)) or any(document[key] for key in document if key.lower() in ERRORS)


def _keys_of(document: Any) -> str:
    keys = ", ".join(list(document)[:20]) if isinstance(document, dict) else ""
    if keys and _complains(document):
        return f"It reports an error in place of records. Its keys: {keys}."
    return f"Its keys: {keys or 'none'}. Say where the records are with the mapping's `each`."


def _texts(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, list):
        yield from (text for each in value for text in _texts(each, path))
    elif isinstance(value, dict) and value:
        raise InputError(f"the path {path} leads to an object, not to text. Add one of its keys: {', '.join(value)}")
    else:
        yield _scalar(value)


def _scalar(value: Any) -> str:
    """Some exports write every number with a point, which would change keys."""
    text = str(value).lower() if isinstance(value, bool | int | float) else text_at(value) or ""
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text
