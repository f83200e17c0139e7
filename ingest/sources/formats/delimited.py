"""The rows of a text file with separated cells."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ingest.errors import InputError, UsageError
from ingest.sources.formats.headers import SAMPLE_ROWS, Cells, find_header
from ingest.sources.formats.text_input import decoded

SEPARATORS = ",;\t|"
MAX_CELL_CHARACTERS = 16 << 20
_NOT_TABLES = {
    r"\s*<(?:!doctype|html|head|body|h1|table|!--)": "an HTML page, perhaps an error or login page",
    r"\s*<\?xml": "XML",
    r'\s*(?:\[\s*)?\{\s*"': "JSON",
    r"[^\0\r\n]{0,200}\0": "binary, or in an encoding that `encoding` must name (such as utf-16-le)",
}


class DelimitedText:
    """A file's text, and the separator that its header suggests if none is given."""

    def __init__(
        self, path: Path, content: bytes, expected: Collection[str], separator: str | None, encoding: str | None
    ) -> None:
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise UsageError(f'`separator` must be one character, such as ";" or "\\t", not {separator!r}.')
        if content.startswith(b"%PDF-"):
            raise InputError(f"{path} is not a table: it is a PDF.")
        text = decoded(path, content, encoding).removeprefix("\ufeff")
        for pattern, what in _NOT_TABLES.items():
            if re.match(pattern, text, re.IGNORECASE):
                raise InputError(f"{path} is not a table: it is {what}.")
        if declared := re.match(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n|$)', text, re.IGNORECASE):
            separator, text = separator or declared[1], text[declared.end() :]
        csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
        self.path = path
        self.content = text.rstrip("\x1a").encode(errors="replace")  # DOS programs end a file with Ctrl-Z
        self.separator = separator or max(SEPARATORS, key=lambda each: self._likelihood(each, expected))
        self.ends_mid_line = not self.content.endswith((b"\n", b"\r"))
        self.stray_quotes: list[int] = []
        self._line = ""

    def rows(self) -> Iterator[Cells]:
        """Every row, empty ones too. One with a stray quote is taken as typed, and noted in `stray_quotes`."""
        spaced = re.search(re.escape(self.separator.encode()) + rb' +"[^"]', self.content)  # as in: 1, "Pell, O"
        reader = csv.reader(self._lines(), delimiter=self.separator, strict=True, skipinitialspace=bool(spaced))
        number = lines_read = 0
        while True:
            try:
                for cells in reader:
                    number, lines_read = number + 1, reader.line_num
                    yield cells
                return
            except csv.Error as error:
                number, lines_read = number + 1, lines_read + 1
                if reader.line_num > lines_read or "expected after" not in str(error):
                    raise InputError(
                        f"{self.path}, line {lines_read}: a quote opens a cell and is not closed. "
                        "The file is cut off, or the quote must be doubled inside a quoted cell."
                    ) from error
                self.stray_quotes.append(number)
                yield self._as_typed(self._line.rstrip("\r\n"))

    def _lines(self) -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(self.content), encoding="utf-8", newline=""):
            self._line = line
            yield line

    def _as_typed(self, line: str) -> Cells:
        mark = re.escape(self.separator)
        cells = re.findall(rf'(?: *"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}', line + self.separator)
        return [inside.replace('""', '"') or bare for inside, bare in cells]

    def _likelihood(self, separator: str, expected: Collection[str]) -> tuple[int, float, int]:
        sample: list[Cells] = []
        with suppress(csv.Error):
            sample.extend(islice(csv.reader(self._lines(), delimiter=separator), SAMPLE_ROWS))
        header = find_header(sample, expected)
        return header.known_names, header.fit, header.width
