"""Numbers, amounts of money and truth values."""

import re
from decimal import Decimal

from ingest.model.values.refusal import Refused

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥]|[A-Z]{3})"
AMOUNT = re.compile(rf"(?P<before>{CURRENCY})? ?(?P<number>-?\d[\d.,' ’]*?) ?(?P<after>{CURRENCY})?")
# Typed as text this groups thousands. A reader that knows it for a number adds a 0, which makes it a plain decimal.
THREE_DECIMALS = r"-?\d+\.\d{3}"
TRUTH = {
    "true": "true",
    "yes": "true",
    "y": "true",
    "1": "true",
    "false": "false",
    "no": "false",
    "n": "false",
    "0": "false",
}


def integer(text: str, digits: int = 9) -> str:
    found = re.fullmatch(rf"([+-]?[0-9]{{1,{digits}}})(\.0+)?", text)
    if not found:
        raise Refused("is not a whole number")
    return str(int(found[1]))


def decimal(text: str) -> str:
    """A comma before three digits may group thousands, and is refused."""
    if not re.fullmatch(r"[+-]?([0-9]+\.?|[0-9]*(\.|,(?![0-9]{3}$))[0-9]+)([eE][+-]?[0-9]{1,2})?", text):
        raise Refused("is not a plain number")
    return f"{Decimal(text.replace(',', '.')).normalize():f}"


def amount(text: str) -> str:
    """A plain decimal, followed by its currency if it has one. One mark before three digits groups thousands."""
    found = AMOUNT.fullmatch(text)
    number = found and re.fullmatch(
        r"(-?(?:\d+|\d{1,3}(?P<mark>[.,' ’])(?:\d{2,3}(?P=mark))*\d{3}))(?:(?!(?P=mark))[.,](\d{1,2}|\d{4,}))?",
        found["number"],
    )
    if not found or not number:
        raise Refused("is not an amount")
    whole, cents = int(re.sub(r"[^-\d]", "", number[1])), (number[3] or "").rstrip("0")
    digits = f"{whole}.{cents:0<2}" if cents else str(whole)
    return " ".join(filter(None, [digits, found["before"] or found["after"]]))


def boolean(text: str) -> str:
    if text.lower() not in TRUTH:
        raise Refused("is neither yes nor no")
    return TRUTH[text.lower()]
