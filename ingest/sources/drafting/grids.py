"""The tables in a file, with their cells as a night will see them."""

import io
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ingest.blocks import whole_content
from ingest.errors import InputError
from ingest.pipeline.sql import listed
from ingest.pipeline.tables import Tables
from ingest.sources.drafting.vocabulary import NULL_MARKERS, fits, is_usual
from ingest.sources.formats import workbook
from ingest.sources.formats.table import MAX_BYTES, header_key, read_table


@dataclass(frozen=True)
class Grid:
    db: Tables
    table: str
    sheet: str | None
    places: dict[str, int]  # of each header

    @property
    def headers(self) -> list[str]:
        return list(self.places)

    def named(self, pattern: str) -> list[str]:
        return [header for header in self.places if fits(header, pattern)]

    def cell(self, header: str) -> str:
        """SQL for the cell, which is null if it is blank or stands for no value."""
        text = f"tidy(c{self.places[header]})"
        return f"if(lower({text}) in {listed(NULL_MARKERS)}, null, {text})"

    def values(self, header: str) -> str:
        return f"(from (select distinct {self.cell(header)} as value from {self.table}) where value is not null)"

    def share(self, header: str, pattern: str) -> float:
        """How many of the column's values are of this form."""
        sql = f"select avg(regexp_full_match(value, $pattern)::int) from {self.values(header)}"
        return float(self.db.value(sql, pattern=pattern) or 0)

    def null_markers(self, headers: Iterable[str]) -> list[str]:
        cells = ", ".join(f"trim(c{self.places[header]})" for header in headers)
        return self.db.column(
            f"""select distinct cell from (select unnest([{cells}]::varchar[]) as cell from {self.table})
            where lower(cell) in {listed(NULL_MARKERS)} order by 1"""
        )


def read_grids(db: Tables, path: Path, expected: Collection[str], sheet: str | None) -> list[Grid]:
    """The one table, or each of a workbook's if it has several and none is named."""
    likeliest = _read(db, path, "grid", expected, sheet)  # this also refuses a file that is damaged or too large
    grids = []
    for n, name in enumerate([] if sheet else _sheet_names(path)):
        try:
            grids.append(_read(db, path, f"sheet_{n}", expected, name))
        except InputError:
            continue  # an empty sheet
    return grids if len(grids) > 1 else [likeliest]


def _read(db: Tables, path: Path, table: str, expected: Collection[str], sheet: str | None) -> Grid:
    """Expected names find a header below a wide title, but they may take a row that says "Department" for one."""
    names = set(map(header_key, expected))

    def likeness(grid: Grid) -> int:
        return sum((header_key(h) in names or is_usual(h)) - h[0].isdigit() for h in grid.headers)

    return max(
        (_reading(db, path, f"{table}_{n}", hints, sheet) for n, hints in enumerate([(), expected])), key=likeness
    )


def _reading(db: Tables, path: Path, table: str, expected: Collection[str], sheet: str | None) -> Grid:
    layout = read_table(db, path, table, expected=expected, sheet=sheet)
    # A night rejects and reports such rows as a closing total, so they say nothing about the key.
    db.run(f"delete from {table} where line in (select unnest($lines::bigint[]))", lines=[n for n, _ in layout.broken])
    return Grid(db, table, sheet, {header: layout.headers.index(header) for header in layout.headers if header})


def _sheet_names(path: Path) -> list[str]:
    content = whole_content(path, MAX_BYTES)
    if not content.startswith(workbook.SIGNATURES):
        return []
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
    return names if len(names) > 1 else []
