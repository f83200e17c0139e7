"""Streams the lines of a text export, and gathers those of tagged formats into records."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ingest.blocks import blocks, line_blocks
from ingest.errors import InputError
from ingest.sources.formats.delimited import decoded

MAX_RECORD_SIZE = 16 << 20


@dataclass
class Tagged:
    """A record's values by tag, each as its lines. One that is not `closed` lacks its end tag."""

    line: int
    values: dict[str, list[list[str]]] = field(default_factory=dict)
    closed: bool = False


def lines(path: Path) -> Iterator[str]:
    """Without line ends, and without the byte order marks that joining exports leaves inside a file."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    rest = ""
    for text in _texts(path):
        *whole, rest = (rest + newlines.decode(text.replace("\ufeff", ""))).split("\n")
        check_size(path, len(rest))
        yield from whole
    if rest:
        yield rest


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


def _texts(path: Path) -> Iterator[str]:
    encoding = json.detect_encoding(next(blocks(path), b""))
    try:
        if encoding.startswith("utf-8"):
            yield from (decoded(path, block, None) for block in line_blocks(path) if block)
        else:
            yield from codecs.iterdecode(blocks(path), encoding)
    except UnicodeError as error:
        raise InputError(f"{path} is damaged or cut off: it is not {encoding.upper()} text throughout.") from error
