"""Turns a file's bytes into text and lines, and gathers the lines of tagged formats into records."""

import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ingest.blocks import whole_content
from ingest.errors import InputError, UsageError

MAX_FILE_BYTES = 1 << 30
MAX_RECORD_SIZE = 16 << 20
# Given more to choose from, the detector takes short Windows-1252 files for something else, and a
# stray NUL for UTF-16.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")
_LINE = re.compile(r"(?!\Z)([^\r\n]*)(?:\r\n?|\n)?")


@dataclass
class Tagged:
    """A record's values by tag, each as its lines. One that is not `closed` lacks its end tag."""

    line: int
    values: dict[str, list[list[str]]] = field(default_factory=dict)
    closed: bool = False


def decoded(path: Path, content: bytes, encoding: str | None = None) -> str:
    """The text, in the encoding that is given or else in one of `ENCODINGS`.

    UTF-8 with a stray byte can be valid Windows-1252, and is then read as that. Cleaning repairs and reports the values
    that this garbles.
    """
    from chardet import detect  # slow to load

    content = content.removeprefix(BOM_UTF8)  # read as Windows-1252, it would spoil the first header or tag
    try:
        # The detector names no encoding for a short file with a few control characters, which it takes for binary.
        name = encoding or detect(content, include_encodings=ENCODINGS, max_bytes=sys.maxsize)["encoding"] or "cp1252"
        return content.decode(name)
    except LookupError as error:
        raise UsageError(f'`encoding` names no known encoding: {encoding!r}. Try "utf-8" or "cp1252".') from error
    except UnicodeError as error:
        if encoding:
            raise InputError(f"{path} is not in the encoding {encoding} ({error}). Correct `encoding`.") from error
        raise InputError(
            f"{path} is damaged or cut off, or is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8, or for a table set `encoding`."
        ) from error


def lines(path: Path) -> Iterator[str]:
    """Without line ends, and without the byte order marks that joining exports leaves inside a file."""
    text = decoded(path, whole_content(path, MAX_FILE_BYTES)).replace("\ufeff", "")
    for found in _LINE.finditer(text):
        check_size(path, len(line := found[1]))
        yield line


def tagged_records(path: Path, tagged_line: re.Pattern[str], opening_tag: str) -> Iterator[Tagged]:
    """Records run from `opening_tag` to ER. The pattern finds a line's tag; a line without one continues a value."""
    record: Tagged | None = None
    value: list[str] = []
    size = 0
    for number, line in enumerate(lines(path), 1):
        found = tagged_line.match(line)
        tag = found[1] if found else None
        if tag == opening_tag:
            if record:
                yield record
            record, size = Tagged(number), 0
        if record is None:
            if tag == "ER":
                yield Tagged(number, closed=True)
            continue
        check_size(path, size := size + len(line) + 1)
        if tag == "ER":
            record.closed = True
            yield record
            record = None
        elif found:
            record.values.setdefault(found[1], []).append(value := [line[found.end() :].strip()])
        elif text := line.strip():
            value.append(text)
    if record:
        yield record


def check_size(path: Path, size: int) -> None:
    if size > MAX_RECORD_SIZE:
        raise InputError(f"{path} has a record larger than the limit of {MAX_RECORD_SIZE >> 20} MB.")
