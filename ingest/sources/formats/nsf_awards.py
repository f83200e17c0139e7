"""Reads replies of the NSF Awards API."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.accounts import date_of, known, money
from ingest.sources.formats.json_input import Object, at, documents, list_at, objects_at, text_at, texts_at
from ingest.sources.record import Item, Nested, Record, Rejected, Value

NSF = {"name": "National Science Foundation", "ror": "https://ror.org/021nxhr62"}
_US_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")
_BESIDE_NAME = re.compile(r"\(former\)|~\d+|\S+@\S+", re.IGNORECASE)


def read(path: Path) -> Iterator[Item]:
    for number, award in enumerate(_awards(path), 1):
        place, key = f"award {number}", text_at(award, "id")
        yield Record("grants", key, place, _fields(award)) if key else Rejected(place, "the award has no id")


def _awards(path: Path) -> Iterator[Any]:
    for document in documents(path):
        reply = at(document, "response")
        for notice in objects_at(reply, "serviceNotification"):
            if text_at(notice, "notificationType") not in ("INFO", "WARNING") or not at(reply, "award"):
                code, message = text_at(notice, "notificationCode"), text_at(notice, "notificationMessage")
                raise InputError(f"{path} is an error reply from NSF: {code}: {message}")
        if isinstance(reply, dict) and reply.keys() & {"award", "metadata"}:
            yield from list_at(reply, "award")
        elif text_at(document, "awardeeName"):
            yield document
        else:
            raise InputError(f"{path} is not a reply of the NSF Awards API: it has no response.award.")


def _fields(award: Object) -> dict[str, Value]:
    """A request can choose its fields, so one that is missing is unknown."""
    fields: dict[str, Value] = {
        "type": "Contract" if "contract" in (text_at(award, "transType") or "").lower() else "Grant",
        "title": text_at(award, "title"),
        "award_number": text_at(award, "id"),
        "funder": NSF if text_at(award, "agency") in (None, "NSF") else {"name": text_at(award, "agency")},
        "start": _date(text_at(award, "startDate")),
        "end": _date(text_at(award, "expDate")),
        "amount": money(text_at(award, "estimatedTotalAmt") or text_at(award, "fundsObligatedAmt"), "USD"),
        "abstract": text_at(award, "abstractText"),
        "principal_investigators": _leaders(award),
        "co_investigators": [_named(text) for text in texts_at(award, "coPDPI")],
        "organization": [{"name": name} for name in texts_at(award, "awardeeName")],
    }
    return known(fields)


def _leaders(award: Object) -> list[Nested]:
    if not (family := text_at(award, "piLastName")):
        return [_named(text) for text in texts_at(award, "pi") or texts_at(award, "pdPIName")]
    return [
        {
            "family_name": family,
            "given_name": text_at(award, "piFirstName"),
            "middle_name": text_at(award, "piMiddeInitial"),  # NSF's own spelling
            "email": text_at(award, "piEmail"),
        }
    ]


def _named(text: str) -> Nested:
    """NSF joins a name to an e-mail address or a number."""
    email = next((word for word in text.split() if "@" in word), None)
    return {"name": _BESIDE_NAME.sub("", text).strip(), "email": email}


def _date(text: str | None) -> str | None:
    found = _US_DATE.fullmatch(text or "")
    return date_of(found[3], found[1], found[2]) if found else text
