"""CSV files for people. An apostrophe in front keeps a spreadsheet from running a cell."""

import re
from pathlib import Path

from ingest.pipeline.sql import IN_PLACE
from ingest.pipeline.tables import Tables, named, quoted

CELL_LIMIT = 32_000  # Excel's
BYTE_ORDER_MARK = "\ufeff"
FORMULA = r"([=+@\t\r]|-[0-9.]*[^0-9.])"  # how one starts; a negative number is none
_FORMULA = re.compile(FORMULA)


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def guarded_sql(text: str) -> str:
    return rf"regexp_replace({text}, '^{FORMULA}', '''\1')"


def unguarded_sql(text: str) -> str:
    """For a table that we wrote, and that comes back as a source."""
    return rf"regexp_replace({text}, '^''{FORMULA}', '\1')"


def write_sheet(db: Tables, path: Path, query: str, *, for_people: bool = True) -> None:
    """Writes CSV in which no cell is a formula to a spreadsheet.

    Excel needs a byte order mark to see that it is UTF-8.
    """
    db.run(f"create or replace temp view sheet as {query}")
    cells = [
        f"nullif(left({guarded_sql(f'{named(column)}::varchar')}, {CELL_LIMIT}), '')"
        f" as {named(BYTE_ORDER_MARK * (for_people and n == 0) + column)}"
        for n, column in enumerate(db.columns("sheet"))
    ]
    db.run(f"copy (select {', '.join(cells)} from sheet) to {quoted(path)} (format csv, header true, {IN_PLACE})")
