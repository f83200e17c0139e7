"""Rewrites RDF/XML as checked UTF-8 with no DTD.

pyoxigraph's parser expands entities without bound and reads no other encoding. Expat bounds entities, fetches nothing
and, unlike libxml2, follows the very deep nesting of abbreviated exports.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

from ingest.blocks import blocks
from ingest.errors import InputError

_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_ATTRIBUTE = _TEXT | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def plain_xml(path: Path) -> Iterator[bytes]:
    """Blocks that never end inside a tag."""
    pieces: list[str] = []
    parser = _copying_parser(path, pieces)
    is_empty = True
    try:
        for block in blocks(path):
            is_empty = is_empty and not block.strip()
            parser.Parse(block)
            yield "".join(pieces).encode()
            pieces.clear()
        if not is_empty:
            parser.Parse(b"", True)
            yield "".join(pieces).encode()
    except (expat.ExpatError, ValueError, LookupError) as error:  # the last two are about the declared encoding
        raise InputError(f"{path}, line {parser.ErrorLineNumber}: the XML is cut off or malformed: {error}") from error


def _copying_parser(path: Path, pieces: list[str]) -> expat.XMLParserType:
    def start_root(name: str, attributes: dict[str, str]) -> None:
        if "http://www.w3.org/1999/02/22-rdf-syntax-ns#" not in attributes.values():
            raise InputError(f"{path} is not RDF/XML: its root element is <{name}>.")
        parser.StartElementHandler = start
        start(name, attributes)

    def start(name: str, attributes: dict[str, str]) -> None:
        spelled = "".join([f' {key}="{value.translate(_ATTRIBUTE)}"' for key, value in attributes.items()])
        pieces.append(f"<{name}{spelled}\n>")  # short lines, since the copy is read in blocks of lines

    def refuse(*_: object) -> int:
        raise InputError(f"{path}, line {parser.CurrentLineNumber}: an entity from outside the file is never read.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start_root
    parser.EndElementHandler = lambda name: pieces.append(f"</{name}>")
    parser.CharacterDataHandler = lambda text: pieces.append(text.translate(_TEXT))
    parser.ExternalEntityRefHandler = parser.SkippedEntityHandler = refuse
    return parser
