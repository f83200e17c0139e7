"""What templates use to put values into words."""

import datetime
import re

from ingest.web.comparing import marked
from ingest.words import counted
from ingest.workspace import Row

FIELD_NAMES = {
    "orcid": "ORCID iD",
    "email": "E-mail",
    "urls": "Web page",
    "units": "Unit",
    "coauthors": "Co-authors",
    "venues": "Published in",
    "label": "Full name",
}
ACRONYMS = ("doi", "pmid", "pmcid", "issn", "eissn", "isbn10", "isbn13", "ror")
CHANGE_TYPES = {
    "new": "New",
    "update": "Update",
    "leave": "Departure",
    "remove": "Removal",
    "suppress": "Suppression",
    "merge": "Merge",
    "undo": "Undo",
}
STATUSES = {"pending": "To review", "asked": "In question", "idle": "Not needed"}


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def field_name(field: str) -> str:
    return field.upper() if field in ACRONYMS else FIELD_NAMES.get(field, upper_first(field.replace("_", " ")))


def days_since(moment: str) -> int:
    return (datetime.datetime.now(datetime.UTC).date() - datetime.date.fromisoformat(moment[:10])).days


def ago(moment: str) -> str:
    days = days_since(moment)
    return "today" if days < 1 else "yesterday" if days == 1 else f"{days:,} days ago"


def when(moment: str) -> str:
    time = datetime.datetime.fromisoformat(moment)
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def weighed(evidence: Row | None) -> list[Row]:
    """The matcher's findings by weight, from the strongest for a match to the strongest against."""
    findings = [item | {"weight": item.get("weight") or 0} for item in (evidence["fields"] if evidence else ())]
    return sorted(findings, key=lambda item: -item["weight"])


def is_web_address(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch(r"https?://[^\s<>\"]+", text) is not None


FILTERS = {
    "ago": ago,
    "change_type": lambda name: CHANGE_TYPES.get(name, upper_first(name)),
    "counted": counted,
    "days_since": days_since,
    "field_name": field_name,
    "marked": marked,
    "number": lambda count: f"{count:,}",
    "percent": lambda share: "—" if share is None else f"{share:.1%}",
    "status_name": lambda name: STATUSES.get(name, upper_first(name)),
    "upper_first": upper_first,
    "weighed": weighed,
    "when": when,
}
