"""Keeps a spreadsheet from running a cell of our CSV files, by an apostrophe in front."""

import re

FORMULA = r"([=+@\t\r]|-[0-9.]*[^0-9.])"  # how one starts; a negative number is none
_FORMULA = re.compile(FORMULA)


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def guarded_sql(text: str) -> str:
    return rf"regexp_replace({text}, '^{FORMULA}', '''\1')"


def unguarded_sql(text: str) -> str:
    """For a table that we wrote, and that comes back as a source."""
    return rf"regexp_replace({text}, '^''{FORMULA}', '\1')"
