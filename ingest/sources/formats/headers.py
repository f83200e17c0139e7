"""Finds a table's header row below any title rows."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

Cells = list[str]

SAMPLE_ROWS = 60
_ANNOTATION = re.compile(
    r"[(\[<].*[)\]>]|[-=]{2,}|y{4}([-/.]mm([-/.]dd)?)?|(dd[-/.]mm|mm[-/.]dd)[-/.]y+|"
    r"text|string|number|integer|date|required|optional",
    re.IGNORECASE,
)


class Header(NamedTuple):
    """Of two readings of a file, the one with the greater Header is the likelier."""

    known_names: int
    fit: float
    width: int
    position: int


def header_key(text: str) -> str:
    """The form in which headers are compared: case, spaces, hyphens and underscores do not count."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", text).casefold()


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_header(sample: Sequence[Cells], expected: Collection[str]) -> Header:
    """The row with most expected names, or else the first that is about as full as the table. Width 0 means none."""
    rows = {position: cells for position, cells in enumerate(sample) if any(map(str.isalnum, "".join(cells)))}
    if not rows:
        return Header(0, 0, 0, 0)
    keys = {header_key(name) for name in expected} - {""}
    known = {position: len(keys.intersection(map(header_key, cells))) for position, cells in rows.items()}
    if most := max(known.values()):
        position = max(rows, key=lambda at: (known[at], known[at] == 1 and filled(rows[at]) > 1))
    else:
        position = _first_full_row(rows)
    header = rows[position]
    fitting = sum(len(cells) == len(header) for at, cells in rows.items() if at >= position)
    splits = most > 0 or filled(header) > 1
    return Header(most, fitting / len(rows) if splits else 0, filled(header), position)


def describes_columns(header: Cells, row: Cells, below: Sequence[Cells]) -> bool:
    """Whether the row under the header gives units, formats or the headers in other words. Such a row has no digit."""
    cells = {n: cell.strip() for n, cell in enumerate(row[: len(header)]) if cell.strip()}
    if not cells or any(map(str.isdigit, "".join(row))):
        return False
    if len(cells) < filled(header) and all(_holds_numbers(n, below) for n in cells):
        return True
    echoes = sum(len(name := header_key(header[n])) > 3 and name in header_key(cell) for n, cell in cells.items())
    return len(cells) > 1 and (all(map(_ANNOTATION.fullmatch, cells.values())) or echoes > max(1, len(cells) / 2))


def _holds_numbers(column: int, rows: Sequence[Cells]) -> bool:
    cells = [cell for row in rows for cell in row[column : column + 1] if cell.strip()]
    return bool(cells) and all(re.fullmatch(r"\W*\d[\d\W]*", cell) for cell in cells)


def _first_full_row(rows: dict[int, Cells]) -> int:
    """A title fills at most half the usual cells, or fewer than usual and has an empty row below it."""
    counts = {position: filled(cells) for position, cells in rows.items()}
    usual = Counter(reversed(counts.values())).most_common(1)[0][0]
    return next(at for at, count in counts.items() if count >= usual or (count * 2 > usual and at + 1 in rows))
