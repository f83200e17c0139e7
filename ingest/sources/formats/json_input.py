"""Streams JSON and JSON lines from untrusted files, and picks values out of them whatever shape they turn out to have.

Numbers stay text, as written. Limits: 16 GB a file and 128 MB a document once unpacked, and about 900 levels deep.
"""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from ingest.blocks import blocks
from ingest.errors import InputError

Object: TypeAlias = dict[str, Any]

MAX_FILE_BYTES = 16 << 30
MAX_DOCUMENT_SIZE = 128 << 20
_NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")


def documents(path: Path, parse_float: Callable[[str], str] = str) -> Iterator[Any]:
    """A JSON file's value, or each line's of a JSON-lines file. A top-level array gives its items one by one."""
    stream = _Stream(path, parse_float)
    if not stream.peek():
        raise InputError(f"{path} is empty: it holds no JSON.")
    while stream.peek():
        if stream.take("["):
            yield from _array_items(stream)
        else:
            yield stream.value()


def at(value: Any, *keys: str) -> Any:
    """What lies under these keys, one inside the other, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: Any, *keys: str) -> str | None:
    """The text or number there, or None if it is blank or something else."""
    text = at(value, *keys)
    if not isinstance(text, str):
        return None
    # JSON can spell half of a surrogate pair, which no later stage could store.
    return (text if text.isascii() else text.encode(errors="ignore").decode()).strip() or None


def list_at(value: Any, *keys: str) -> list[Any]:
    """The list there. A lone value is a list of one."""
    found = at(value, *keys)
    return found if isinstance(found, list) else [] if found is None else [found]


def texts_at(value: Any, *keys: str) -> list[str]:
    return [text for each in list_at(value, *keys) if (text := text_at(each))]


def objects_at(value: Any, *keys: str) -> list[Object]:
    return [each for each in list_at(value, *keys) if isinstance(each, dict)]


def _array_items(stream: "_Stream") -> Iterator[Any]:
    if stream.take("]"):
        return
    yield stream.value()
    while stream.take(","):
        yield stream.value()
    if not stream.take("]"):
        raise stream.malformed("Expecting ',' or ']'", stream.position)


class _Stream:
    """A window on a file's text that grows until it holds the next whole value, which `json` then parses.

    A streaming parser such as ijson is slower, respells numbers, and refuses a file over one NaN or bare tab.
    """

    def __init__(self, path: Path, parse_float: Callable[[str], str]) -> None:
        self.decoder = json.JSONDecoder(
            parse_int=str, parse_float=parse_float, parse_constant=lambda _: None, strict=False
        )
        self.path = path
        self.texts = _texts(path)
        self.window = ""
        self.position = 0
        self.lines_passed = 0

    def peek(self) -> str:
        """The next character that is not white space. At the end, an empty string."""
        while not (found := _NOT_SPACE.search(self.window, self.position)):
            self.position = len(self.window)
            if not self._widen():
                return ""
        self.position = found.start()
        return found[0]

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self.position += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self.decoder.raw_decode(self.window, self.position)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self.window) - 16
                if not (may_go_on and self._widen()):
                    raise self.malformed(error.msg, error.pos) from error
            except RecursionError as error:
                raise InputError(f"{self.path}: the JSON is nested deeper than the limit.") from error
            else:
                # A number at the window's edge may have more digits.
                if end < len(self.window) - 2 or not self._widen():
                    self.position = end
                    return value

    def malformed(self, cause: str, position: int) -> InputError:
        line = self.lines_passed + self.window.count("\n", 0, position) + 1
        near = self.window[position : position + 40]
        where = f"at {near!r}" if near else "at its end"
        return InputError(f"{self.path}, line {line}: this is not JSON, or it is cut off: {cause}, {where}.")

    def _widen(self) -> bool:
        """Grows fourfold, so that the parses which fall short cost little in all."""
        held = len(self.window) - self.position
        if held > MAX_DOCUMENT_SIZE:
            limit = MAX_DOCUMENT_SIZE >> 20
            raise InputError(f"{self.path} has a JSON document larger than the limit of {limit} MB. Use JSON lines.")
        more, size = [], held
        while size <= min(4 * held, MAX_DOCUMENT_SIZE) and (text := next(self.texts, None)):
            more.append(text)
            size += len(text)
        if more:
            self.lines_passed += self.window.count("\n", 0, self.position)
            self.window, self.position = "".join([self.window[self.position :], *more]), 0
        return bool(more)


def _texts(path: Path) -> Iterator[str]:
    content = blocks(path, MAX_FILE_BYTES)
    first = next(content, b"")
    try:
        yield from codecs.iterdecode(chain([first], content), json.detect_encoding(first))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not JSON: it is not {error.encoding.upper()} text, or it is cut off.") from error
