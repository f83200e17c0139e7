"""Streams the entries of a BibTeX file, with their abbreviations expanded."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from bibtexparser.model import Block, Entry, ParsingFailedBlock, String
from bibtexparser.splitter import Splitter

from ingest.sources.formats.text_input import check_size, lines
from ingest.sources.record import Rejected

logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)  # each broken entry is reported as rejected instead

MAX_VALUE_SIZE = 1 << 20
_START = re.compile(r"@ *(\w+)\s*[{(]\s*([^\s,{}]*)")
_WORD = re.compile(r'[^\s#{}"=]+')
_JOIN = re.compile(r"\s*(?:#\s*|\Z)")
_DELIMITER = re.compile(r'(?<!\\)[{}"]')


class BibEntry(NamedTuple):
    """The type and the names of fields are in lower case. The values are LaTeX."""

    type: str
    key: str
    place: str
    fields: dict[str, str]


def entries(path: Path) -> Iterator[BibEntry | Rejected]:
    strings: dict[str, str] = {}
    for line, text in _pieces(path):
        for block in _blocks(text):
            start = _START.match(block.raw or "")
            if start is None or start[1].lower() in ("comment", "preamble"):
                continue
            place = f"line {line + (block.start_line or 0)} ({start[2][:100]})"
            try:
                if isinstance(block, String):
                    strings[block.key.lower()] = _value(block.value, strings)
                else:
                    yield _entry(block, place, strings)
            except ValueError as error:
                yield Rejected(place, str(error))


def _entry(block: Block, place: str, strings: dict[str, str]) -> BibEntry:
    """A repeated key or field is no reason to lose an entry. Of a repeated field the first counts, as in BibTeX."""
    entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
    if not isinstance(entry, Entry):
        raise ValueError("the entry is malformed: a brace or quote is not closed, or a comma or = is missing")
    fields = {field.key.lower(): _value(field.value, strings) for field in reversed(entry.fields)}
    return BibEntry(entry.entry_type.lower(), entry.key, place, {name: text for name, text in fields.items() if text})


def _pieces(path: Path) -> Iterator[tuple[int, str]]:
    """The text from each line that opens an entry to the next, with its line number and without % comments."""
    piece: list[str] = []
    first = 1
    size = depth = 0
    for number, line in enumerate(lines(path), 1):
        start = line.lstrip()
        if start[:1] == "@" and re.match(r"@ *\w+\s*(?:[{(]|$)", start):
            yield first, "\n".join(piece)
            piece, first, size, depth = [], number, 0, 0
        elif start[:1] == "%" and depth < 2:
            line = ""
        depth += line.count("{") - line.count("}")
        check_size(path, size := size + len(line) + 1)
        piece.append(line)
    yield first, "\n".join(piece)


def _blocks(text: str) -> Iterator[Block]:
    """BibTeX allows space around an entry's type. A broken entry must not swallow others on its line."""
    text = re.sub(r"\A\s*@ *(\w+)\s*(?=[{(])", r"@\1", text)
    for block in Splitter(text).split().blocks:
        if isinstance(block, ParsingFailedBlock) and block.ignore_error_block is None:
            for part in re.split(r"(?=@\w+\{[^\s,{}]+,)", block.raw or ""):
                yield from Splitter(part).split().blocks if part != block.raw else [block]
        else:
            yield block


def _value(source: str, strings: dict[str, str]) -> str:
    """Joins the parts between # signs. An abbreviation that nothing defines, such as a month, stands for itself."""
    value, position = "", 0
    while position < len(source):
        if word := _WORD.match(source, position):
            part, end = strings.get(word[0].lower(), word[0]), word.end()
        else:
            end = _end_of_enclosed(source, position)
            part = source[position + 1 : end - 1]
        if not (join := _JOIN.match(source, end)):
            raise ValueError(f"the entry is malformed: a comma is missing before {source[end : end + 30].strip()!r}")
        value, position = value + part, join.end()
        if len(value) > MAX_VALUE_SIZE:
            raise ValueError(f"a value is longer than the limit of {MAX_VALUE_SIZE >> 20} MB")
    return value


def _end_of_enclosed(source: str, start: int) -> int:
    closing = {"{": "}", '"': '"'}.get(source[start])
    depth = 0
    for mark in _DELIMITER.finditer(source, start + 1):
        if mark[0] == closing and depth == 0:
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    raise ValueError("the entry is malformed: a brace or quote is not closed")
