"""XML as trees without namespaces, for formats whose records nest or whose namespaces change with each version."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from ingest.blocks import blocks
from ingest.errors import InputError
from ingest.sources.formats.xml_input import Element, forget, local_name, text_of, xml_events

MAX_WHOLE_BYTES = 128 << 20


def outermost(path: Path, names: Collection[str]) -> Iterator[Element]:
    """Each element with one of these local names that lies in no other. It is emptied when the next is asked for."""
    tags = [f"{{*}}{name}" for name in names]
    for element in xml_events(path, "end", tags):
        if next(element.iterancestors(*tags), None) is None:
            yield without_namespaces(element)
            forget(element)


def chosen(path: Path, is_record: Callable[[Element], bool]) -> Iterator[Element]:
    """As `outermost`, for records that are told by their place. They must not nest."""
    for element in xml_events(path, "end", None):
        if is_record(element):
            yield without_namespaces(element)
            forget(element)


def whole(path: Path, advice: str) -> Element:
    """The root with all that it holds. `advice` says what to do about a file that is too large for that."""
    size = 0
    for block in blocks(path):
        if (size := size + len(block)) > MAX_WHOLE_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_WHOLE_BYTES >> 20} MB for XML read whole. {advice}")
    return without_namespaces(next(each for each in xml_events(path, "end", None) if each.getparent() is None))


def without_namespaces(tree: Element) -> Element:
    """Attributes keep theirs."""
    for element in tree.iter("{*}*"):
        if element.tag[0] == "{":
            element.tag = local_name(element)
    return tree


def text_in(element: Element | None, path: str) -> str | None:
    """The first text at the path."""
    return None if element is None else next(filter(None, map(text_of, element.iterfind(path))), None)


def texts_in(element: Element, path: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(text_of, element.iterfind(path)))))
