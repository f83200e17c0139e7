"""Dates as ISO text, at the precision given: 2019, 2019-05 or 2019-05-03."""

import datetime
import re
from collections.abc import Iterable
from typing import Literal

from dateutil import parser

from ingest.model.values.refusal import Refused

DateOrder = Literal["day-first", "month-first"]

TIME = r"(?:[T ]\d\d?:\d\d.*)?"
YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-/.](\d\d?)(?:[-/.](\d\d?){TIME})?)?")
COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
SAVED_AS_NUMBER = re.compile(r"(\d{4}|\d{8})[.,]0+")
YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){TIME}")
MAY_NEED_ORDER = r"^[^-/.]{1,2}[-/.]"  # in SQL, finds all that YEAR_LAST matches
MONTH_AND_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
NO_END = "9999"  # how databases say that a period is still open
LAST_SHORT_YEAR = 49  # 49 is 2049 and 50 is 1950, as in Excel


def date(text: str, order: DateOrder | None = None) -> str:
    """The date, or "" for one that only stands for "no end". `order` settles dates such as 01/02/2024."""
    if found := SAVED_AS_NUMBER.fullmatch(text):
        text = found[1]
    if found := YEAR_FIRST.fullmatch(text) or COMPACT.fullmatch(text):
        return "" if found[1] == NO_END else _checked(*(int(part) for part in found.groups() if part))
    if found := MONTH_AND_YEAR.fullmatch(text):
        return _checked(int(found[2]), int(found[1]))
    if found := YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        order = order or shown_order(text)
        if order is None and first != second:
            raise Refused("could have the day or the month first")
        day, month = (first, second) if order == "day-first" else (second, first)
        return "" if found[4] == NO_END else _checked(_full_year(int(found[4])), month, day)
    return _with_month_name(text)


def shown_order(text: str) -> DateOrder | None:
    """The order that a date proves by itself. Nobody writes the month first with dots."""
    found = YEAR_LAST.fullmatch(text)
    if not found or min(int(found[1]), int(found[3])) > 12:
        return None
    if int(found[3]) > 12:
        return "month-first"
    return "day-first" if int(found[1]) > 12 or found[2] == "." else None


def needs_order(text: str) -> bool:
    found = YEAR_LAST.fullmatch(text)
    return (
        found is not None and found[1].lstrip("0") != found[3].lstrip("0") and max(int(found[1]), int(found[3])) <= 12
    )


def settled_order(texts: Iterable[str]) -> DateOrder | None:
    """The order of a column of dates, if some prove one and none proves the other."""
    orders = {order for order in map(shown_order, texts) if order}
    return orders.pop() if len(orders) == 1 else None


def _with_month_name(text: str) -> str:
    """Parsing against two different defaults shows which parts the text really gives."""
    try:
        one, other = (
            parser.parse(text, default=datetime.datetime(*d), ignoretz=True) for d in ((2000, 1, 1), (2004, 3, 2))
        )
    except (ValueError, OverflowError):
        raise Refused("is not a date") from None
    if one.year != other.year or one.month != other.month or not re.search("[A-Za-z]{3}", text):
        raise Refused("is not a date")
    year = one.year if str(one.year) in text else _full_year(one.year % 100)
    return _checked(year, one.month, *([one.day] if one.day == other.day else []))


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year <= LAST_SHORT_YEAR else 1900)


def _checked(year: int, *rest: int) -> str:
    try:
        day = datetime.date(year, *(*rest, 1, 1)[:2])
    except ValueError:
        raise Refused("is not a day in the calendar") from None
    if not 1000 <= year <= 2200:
        raise Refused("is not a believable date")
    return day.isoformat()[: 4 + 3 * len(rest)]


def whole_day(text: str) -> str:
    if 0 < len(found := date(text)) < len("YYYY-MM-DD"):
        raise Refused("does not give the day")
    return found


def moment(text: str) -> str:
    try:
        return datetime.datetime.fromisoformat(text).isoformat()
    except ValueError:
        raise Refused("is not a date and time such as 2024-01-31T09:30") from None
