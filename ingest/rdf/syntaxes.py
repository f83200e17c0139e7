"""Turns Turtle, TriG and RDF/XML into N-Quads, keeping the letter case of language tags.

pyoxigraph lower-cases tags. So whatever looks like a tag with a capital is swapped for a lower-case code before
parsing, and swapped back afterwards. Text that only looked like a tag comes back unchanged too.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyoxigraph
from pyoxigraph import RdfFormat

from ingest.blocks import line_blocks
from ingest.errors import InputError
from ingest.rdf.plain_xml import plain_xml

_TAG_WITH_CAPITAL = rb"((?=[a-z0-9-]*[A-Z])[A-Za-z]+(?:-[A-Za-z0-9]+)*)"
_TURTLE_TAG = re.compile(rb"""(@)(?<=["' ]@)""" + _TAG_WITH_CAPITAL)
_XML_TAG = re.compile(rb'(xml:lang=")' + _TAG_WITH_CAPITAL)
_CODE = b"qzkeptcasezq-%b-z"
_CODED_TAG = re.compile(_CODE % rb"((?:[0-9a-f]{2})+)")
_RANDOM_LABEL = re.compile(rb"_:[0-9a-f]{16,32}\b")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def as_nquads(path: Path, syntax: RdfFormat, folder: Path) -> Path:
    """Writes the file's statements to a new file in `folder`."""
    coded, parsed, restored = folder / "coded", folder / "parsed", folder / "restored"
    tag, text = (_XML_TAG, plain_xml(path)) if syntax == RdfFormat.RDF_XML else (_TURTLE_TAG, _turtle(path))
    write_blocks(coded, (tag.sub(_encoded, block) for block in text))
    try:
        pyoxigraph.serialize(pyoxigraph.parse(path=coded, format=syntax, lenient=True), parsed, RdfFormat.N_QUADS)
    except SyntaxError as error:
        place = f"{path}, line {error.lineno}" if error.lineno else path
        reason = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        raise InputError(f"{place}: the {syntax.name} is cut off or malformed: {reason}") from error
    numbered = _numbered_blank_nodes(parsed, coded)
    write_blocks(restored, (_CODED_TAG.sub(_decoded, block) for block in numbered))
    coded.unlink()
    parsed.unlink()
    return restored


def write_blocks(path: Path, content: Iterable[bytes]) -> None:
    with path.open("wb") as stream:
        stream.writelines(content)


def _encoded(tag: re.Match[bytes]) -> bytes:
    return tag[1] + _CODE % tag[2].hex().encode()


def _decoded(code: re.Match[bytes]) -> bytes:
    return bytes.fromhex(code[1].decode())


def _numbered_blank_nodes(parsed: Path, source: Path) -> Iterator[bytes]:
    """pyoxigraph labels unnamed nodes at random. Numbered in order, they are the same at every reading."""
    labels = {label: label for block in line_blocks(source) for label in _RANDOM_LABEL.findall(block)}
    for block in line_blocks(parsed):
        yield _RANDOM_LABEL.sub(lambda label: labels.setdefault(label[0], b"_:unnamed-node-%d" % len(labels)), block)


def _turtle(path: Path) -> Iterator[bytes]:
    text = line_blocks(path)
    yield next(text).removeprefix(_BYTE_ORDER_MARK)
    yield from text
