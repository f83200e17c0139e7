"""Streams XML from untrusted files. Nothing is fetched: no DTD and no external entity.

Limits: 16 GB a file and 16 MB a record once unpacked, and from libxml2 256 levels of nesting, 10 MB of text in one
piece, and internal entities that multiply the input no more than about five times.
"""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, Literal, TypeAlias

from lxml import etree

from ingest.blocks import blocks
from ingest.errors import InputError

Element: TypeAlias = etree._Element
Parts: TypeAlias = dict[str, Element]

MAX_FILE_BYTES = 16 << 30
MAX_RECORD_BYTES = 16 << 20
# Leave `collect_ids` alone: turning it off makes libxml2 load the external DTD.
SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}


def root_of(path: Path) -> Element:
    """The root element, to tell what a file is. It holds only as much content as the file's first block."""
    for root in xml_events(path, "start", None):
        return root
    raise InputError(f"{path} holds no XML.")


def elements(path: Path, tags: Collection[str]) -> Iterator[Element]:
    """Each element with one of these tags, whole. It is emptied when the next is asked for, so they must not nest.

    A tag is written `name`, `{namespace}name` or `{*}name`.
    """
    for element in xml_events(path, "end", tags):
        yield element
        forget(element)


def parts_of(element: Element | None) -> Parts:
    """The first child with each tag. One pass over the children is several times faster than a `find` for each."""
    return {} if element is None else {child.tag: child for child in reversed(element)}


def text_of(element: Element | None) -> str | None:
    """The element's text with that of any markup inside it, or None if there is none."""
    if element is None:
        return None
    text = etree.tostring(element, method="text", encoding=str, with_tail=False) if len(element) else element.text
    return (text and text.strip()) or None


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def xml_events(path: Path, event: Literal["start", "end"], tags: Collection[str] | None) -> Iterator[Element]:
    parser: Any = etree.XMLPullParser([event], tag=tags and list(tags), **SAFE)
    held = 0
    try:
        for block in blocks(path, MAX_FILE_BYTES):
            parser.feed(block)
            held += len(block)
            for _, element in parser.read_events():
                held = 0
                yield element
            if held > MAX_RECORD_BYTES:
                raise InputError(f"{path} has a record larger than the limit of {MAX_RECORD_BYTES >> 20} MB.")
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: the XML is cut off, malformed or past a limit: {error.msg}") from error


def forget(element: Element) -> None:
    element.clear()
    parent = element.getparent()
    while parent is not None and element.getprevious() is not None:
        del parent[0]
