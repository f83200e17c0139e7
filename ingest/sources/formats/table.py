"""Reads CSV with any separator, Excel, OpenDocument or Parquet into a table of text. A file may unpack to 1 GB."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa

from ingest.blocks import whole_content
from ingest.errors import InputError
from ingest.pipeline.tables import Tables
from ingest.sources.formats import parquet, workbook
from ingest.sources.formats.delimited import DelimitedText
from ingest.sources.formats.headers import SAMPLE_ROWS, Cells, describes_columns, filled, find_header, header_key

__all__ = ["TableLayout", "header_key", "read_table"]

MAX_BYTES = 1 << 30
MAX_COLUMNS = 2_000
_BATCH_ROWS = 500
_TOTAL = re.compile(r"\s*(?:(?:grand )?totals?|summe?|gesamt)[\W\d]*", re.IGNORECASE)


@dataclass(frozen=True)
class TableLayout:
    """`headers` names c0, c1 and so on. `broken` has the line of each row that cannot be trusted, and the reason.

    Broken rows are in the table too, as far as they have headers.
    """

    headers: list[str]
    broken: list[tuple[int, str]]
    holds_numbers: bool  # the file's cells need not be text


def read_table(
    db: Tables,
    path: Path,
    into: str,
    *,
    expected: Collection[str] = (),
    separator: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> TableLayout:
    """Makes the table `into(line, c0, c1, ...)`. Cells are untouched text, null if empty; empty rows are left out.

    `line` is the row's number in a spreadsheet. The header names in `expected` help to find the separator, the sheet
    and the header row. The file's content, not its name, tells its format.
    """
    content = whole_content(path, MAX_BYTES)
    if content.startswith(parquet.SIGNATURE):
        return TableLayout(parquet.read_parquet(db, path, content, into), [], holds_numbers=True)
    if is_workbook := content.startswith(workbook.SIGNATURES):
        grid = _Grid(path, workbook.sheet_rows(path, content, expected, sheet, MAX_BYTES), expected)
    else:
        text = DelimitedText(path, content, expected, separator, encoding)
        grid = _Grid(path, text.rows(), expected)
        grid.distrust(text)
    grid.save(db, into)
    return TableLayout(grid.headers, sorted(grid.broken.items()), is_workbook)


class _Grid:
    """The rows below the header, held in Arrow."""

    def __init__(self, path: Path, rows: Iterator[Cells], expected: Collection[str]) -> None:
        sample = list(islice(rows, SAMPLE_ROWS))
        header = find_header(sample, expected)
        if not header.width:
            raise InputError(f"{path} has no header row: it is empty, or its first {SAMPLE_ROWS} rows are.")
        self.header_row = sample[header.position]
        self.headers = [cell.strip() for cell in self.header_row]
        while not self.headers[-1]:
            self.headers.pop()
        if len(self.headers) > MAX_COLUMNS:
            raise InputError(f"{path} has {len(self.headers):,} columns, more than the limit of {MAX_COLUMNS:,}.")
        self.broken: dict[int, str] = {}
        self.uneven: dict[int, int] = {}
        self.last_line = header.position + 1
        under = sample[self.last_line :]
        if under and under[0] != self.header_row and describes_columns(self.header_row, under[0], under[1:]):
            self.broken[self.last_line + 1] = "the row under the header seems to describe the columns; remove it"
        self.batches: list[pa.RecordBatch] = []
        below = enumerate(chain(under, rows), self.last_line + 1)
        while batch := list(islice(below, _BATCH_ROWS)):
            self.last_line = batch[-1][0]
            self.batches.append(self._arrow([row for row in batch if self._admit(*row)]))
        self._distrust_total()

    def _admit(self, line: int, cells: Cells) -> bool:
        """Leaves out empty rows, and the header where joined files repeat it."""
        if not any(map(str.strip, cells)) or cells == self.header_row:
            return False
        if len(cells) != len(self.header_row):
            self.uneven[line] = len(cells)
            if len(cells) > len(self.header_row) and filled(cells[len(self.headers) :]):
                self._too_wide(line)
        return True

    def _too_wide(self, line: int) -> None:
        self.broken[line] = (
            f"the row has {self.uneven[line]} cells under {len(self.headers)} headers; "
            "a cell that holds the separator needs quotes"
        )

    def _distrust_total(self) -> None:
        last = next((batch.slice(len(batch) - 1).to_pylist()[0] for batch in reversed(self.batches) if batch), None)
        if last and _TOTAL.fullmatch(" ".join(last["cells"])):
            self.broken[last["line"]] = "the last row seems to be a total, not a record"

    @staticmethod
    def _arrow(rows: list[tuple[int, Cells]]) -> pa.RecordBatch:
        lines = pa.array([line for line, _ in rows], pa.int64())
        return pa.record_batch({"line": lines, "cells": pa.array([cells for _, cells in rows], pa.list_(pa.string()))})

    def distrust(self, text: DelimitedText) -> None:
        """Adds the rows that are suspect for being unlike the others."""
        if len(self.uneven) * 2 < sum(map(len, self.batches)):  # then even an empty extra cell shows a shift
            for line in [line for line, width in self.uneven.items() if width > len(self.header_row)]:
                self._too_wide(line)
        for line in self.uneven.keys() & text.stray_quotes:
            self.broken[line] = "a stray quote leaves it unclear where the row's cells end"
        short = [line for line, width in self.uneven.items() if width < len(self.headers)]
        if text.ends_mid_line and short == [self.last_line]:
            self.broken[self.last_line] = "the file ends in the middle of this row, so it seems to be cut off"

    def save(self, db: Tables, into: str) -> None:
        columns = ", ".join(f"nullif(cells[{n + 1}], '') as c{n}" for n in range(len(self.headers)))
        db.drop(into)
        db.connection.register("grid_rows", pa.Table.from_batches(self.batches or [self._arrow([])]))
        db.make(into, f"select line, {columns} from grid_rows")
        db.connection.unregister("grid_rows")
