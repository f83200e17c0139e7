"""The rows of an Excel or OpenDocument sheet, as text."""

import datetime
import io
import zipfile
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ingest.blocks import check_expansion
from ingest.errors import InputError
from ingest.sources.formats.headers import SAMPLE_ROWS, Cells, find_header

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")


def sheet_rows(path: Path, content: bytes, expected: Collection[str], sheet: str | None, limit: int) -> Iterator[Cells]:
    """Every row from row 1 of the named sheet, or else of the first visible one with most expected headers."""
    try:
        check_expansion(path, _unpacked_size(content), limit)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in _candidates(path, book, sheet))
            chosen = max(sheets, key=lambda each: _likelihood(each, expected), default=None)
        yield from _rows(chosen) if chosen else ()
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, OverflowError, ValueError) as error:
        raise InputError(f"{path} cannot be read as a workbook ({error}). Save it again, or as CSV.") from error


def _unpacked_size(content: bytes) -> int:
    if not content.startswith(ZIP):
        return len(content)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return sum(part.file_size for part in archive.infolist())


def _candidates(path: Path, book: CalamineWorkbook, sheet: str | None) -> list[str]:
    if sheet is None:
        return [
            each.name
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
        ]
    if names := [name for name in book.sheet_names if name.strip().casefold() == sheet.strip().casefold()]:
        return names
    raise InputError(f"{path} has no sheet named {sheet!r}. Set `sheet` to one of: {', '.join(book.sheet_names)}.")


def _likelihood(sheet: CalamineSheet, expected: Collection[str]) -> tuple[int, int]:
    header = find_header(list(islice(_rows(sheet), SAMPLE_ROWS)), expected)
    return header.known_names, min(header.width, 2)


def _rows(sheet: CalamineSheet) -> Iterator[Cells]:
    if sheet.start is not None:
        for row in sheet.iter_rows(preserve_errors=True):
            yield [cell if isinstance(cell, str) else _text(cell) for cell in row]


def _text(cell: object) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float() if cell.is_integer() and abs(cell) <= 2**53:
            return str(int(cell))
        case float():  # a spreadsheet shows 15 digits, which hides the noise of binary fractions
            return format(Decimal(f"{cell:.15g}"), "f")
        case datetime.datetime():
            return cell.isoformat().removesuffix("T00:00:00")
        case CellError():
            return cell.value
        case _:
            return str(cell)
