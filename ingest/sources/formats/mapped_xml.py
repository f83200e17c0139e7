"""Reads any XML file through a mapping whose paths are XPath 1.0. Namespaces are left out of the names."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from ingest.config.mapping import Mapping
from ingest.errors import InputError
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.model import Shapes
from ingest.sources.formats.flat import Names, flat_items
from ingest.sources.formats.json_input import text_at
from ingest.sources.formats.mapped import Plan, plans
from ingest.sources.formats.xml_input import Element, local_name, root_of, text_of
from ingest.sources.formats.xml_trees import chosen, outermost, whole
from ingest.sources.formats.xpaths import XmlPaths
from ingest.sources.record import Item

_NAMES_ONLY = re.compile(r"/{0,2}(?:[^\W\d][\w.-]*/)*([^\W\d][\w.-]*)")
_REACHES_OUT = re.compile(r"\.\.|::|(?:^|[^\w\])*./])/|\b(?:or|and) /")
_FAILURE = re.compile("html|errors?|fault|exception", re.IGNORECASE)
_STREAM_ADVICE = "Name the elements that hold all that a record needs in the mapping's `stream`."


def read(path: Path, kind: str | None, mapping: Mapping | None, shapes: Shapes | None = None) -> Iterator[Item]:
    mapping = mapping or Mapping()
    compiled = plans(mapping, kind, XmlPaths(), shapes or load_shapes())
    mapped = [plan for plan in compiled if plan.cells]
    for plan in compiled:
        if not plan.cells:
            yield from _flat(path, plan, mapping)
    for place, (plan, element) in _records(path, mapped, mapping) if mapped else ():
        yield plan.item(element, place)


def _flat(path: Path, plan: Plan, mapping: Mapping) -> Iterator[Item]:
    names = Names(plan.inputs, lambda value: text_at(value) or "")

    def records() -> Iterator[tuple[str, Element]]:
        if plan.wanted.each:
            return ((place, element) for place, (_, element) in _records(path, [plan], mapping))
        return ((_place(element), element) for element in _flat_records(path, names))

    return flat_items(path, plan, names, records, _as_object)


def _records(path: Path, mapped: list[Plan], mapping: Mapping) -> Iterator[tuple[str, tuple[Plan, Element]]]:
    streamed = mapping.stream or _self_contained(mapped, mapping)
    selectors = [(plan, _selector(plan, bool(streamed))) for plan in mapped]
    found = False
    for tree in outermost(path, streamed) if streamed else [whole(path, _STREAM_ADVICE)]:
        for plan, select in selectors:
            for element in select(tree):
                found = True
                yield _place(element), (plan, element)
    if not found:
        _check_empty(path, ", ".join("/".join(plan.wanted.each) for plan in mapped))


def _self_contained(mapped: list[Plan], mapping: Mapping) -> list[str]:
    """The records' names, if each can be read without the rest of the file."""
    ends = [_NAMES_ONLY.fullmatch("/".join(plan.wanted.each)) for plan in mapped]
    sets = [mapping, *(plan.wanted for plan in mapped)]
    paths = [path for each in sets for path in (each.where or "", *each.fields.values(), *each.lists.values())]
    if not all(ends) or any(_REACHES_OUT.search(re.sub(r"'[^']*'|\"[^\"]*\"", "''", path)) for path in paths):
        return []
    return [end[1] for end in ends if end]


def _selector(plan: Plan, streamed: bool) -> Callable[[Element], list[Element]]:
    """A path that does not begin with / may begin anywhere."""
    path = "/".join(plan.wanted.each) or "/*/*"
    if streamed and _NAMES_ONLY.fullmatch(path):
        # What lies above a streamed element still has its namespaces.
        *above, name = path.lstrip("/").split("/")
        condition = "not(parent::*)" if path[0] == "/" and path[1] != "/" else "true()"
        for step in above:
            condition = f"parent::*[local-name() = '{step}'][{condition}]"
        path = f"descendant-or-self::{name}[{condition}]"
    elif streamed:
        path = "descendant-or-self::" + path.removeprefix("//")
    elif path[0] not in "/(.":
        path = "//" + path
    select: Callable[[Element], list[Element]] = plan.compiled("each", XmlPaths().nodes, path)
    return select


def _flat_records(path: Path, names: Names) -> Iterator[Element]:
    """Each element that stands where the likeliest record does, and those of its name inside them."""
    root = root_of(path)
    best = max(_candidates(root, names), key=lambda each: _name_count(each, names))
    if _FAILURE.fullmatch(local_name(root)) or (best is root and _name_count(root, names) < 2):
        _check_empty(path, "the names of fields")
        return
    above, own = [each.tag for each in best.iterancestors()], local_name(best)

    def is_beside_best(element: Element) -> bool:
        parent = element.getparent()
        if parent is None or not above or parent.tag != above[0]:
            return parent is None and not above
        return [each.tag for each in element.iterancestors()] == above

    for element in chosen(path, is_beside_best):
        if element.tag != own and _name_count(element, names) > 1:
            yield element
        yield from [element] if element.tag == own and names.find(own) else element.iter(own)


def _candidates(element: Element, names: Names) -> Iterator[Element]:
    """What a record holds as a field, such as its venue, is not a record."""
    yield element
    is_record = _name_count(element, names) > 1
    for child in element:
        if not (is_record and names.find(local_name(child))):
            yield from _candidates(child, names)


def _name_count(element: Element, names: Names) -> int:
    return names.count(map(_bare, [*element.keys(), *(child.tag for child in element)]))


def _as_object(element: Element) -> dict[str, Any]:
    content: dict[str, list[Any]] = {_bare(name): [value] for name, value in element.items()}
    for child in element:
        is_mixed = (child.text or "").strip() or any((each.tail or "").strip() for each in child)
        is_text = is_mixed or not (len(child) or child.get("id"))
        content.setdefault(child.tag, []).append(text_of(child) if is_text else _as_object(child))
    return content


def _bare(name: object) -> str:
    return str(name).rpartition("}")[2]


def _check_empty(path: Path, sought: str) -> None:
    """Only bare wrappers make an empty list. Anything else may be an error reply, or need another path."""
    root = root_of(path)
    tags = list(dict.fromkeys(map(local_name, root.iter())))
    text = " ".join(etree.tostring(root, method="text", encoding=str).split())
    if text or any(len(each.attrib) for each in root.iterdescendants()) or any(map(_FAILURE.fullmatch, tags)):
        raise InputError(
            f"{path} has no records: nothing in it fits {sought}. Check the format and the mapping. "
            f"Its elements: {', '.join(tags[:20])}. Its text begins: {text[:120]}"
        )


def _place(element: Element) -> str:
    return f"<{element.tag}> at line {element.sourceline}"
