"""Reads ROR's API replies and its JSON data dump, in schema 2 or 1."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.json_input import Object, at, documents, list_at, objects_at, text_at, texts_at
from ingest.sources.record import Deleted, Item, Record, Rejected, Value

KIND = "organizations"
# The first of these that an organisation has decides. Many that are something else also fund.
TYPES = {
    "company": "Company",
    "government": "GovernmentAgency",
    "healthcare": "ClinicalOrganization",
    "facility": "ResearchOrganization",
    "education": None,
    "funder": "FundingOrganization",
}


def read(path: Path) -> Iterator[Item]:
    for number, entry in enumerate(_entries(path), 1):
        place, ror = f"record {number}", text_at(entry, "id")
        if not ror:
            yield Rejected(place, "the record has no ROR id")
        elif text_at(entry, "status") == "withdrawn":
            yield Deleted(KIND, ror.rpartition("/")[2], place)
        else:
            yield Record(KIND, ror.rpartition("/")[2], place, _fields(entry))


def _entries(path: Path) -> Iterator[Any]:
    for document in documents(path):
        if errors := texts_at(document, "errors"):
            raise InputError(f"{path} is an error reply from ROR: {errors[0]}")
        if text_at(document, "number_of_results") and isinstance(at(document, "items"), list):
            # A reply to an affiliation search wraps each record.
            yield from (at(item, "organization") or item for item in list_at(document, "items"))
        elif "ror.org/" in (text_at(document, "id") or ""):
            yield document
        else:
            raise InputError(f"{path} is not ROR JSON: it has neither a list of items nor a ROR id.")


def _fields(entry: Object) -> dict[str, Value]:
    name = next(iter(_names(entry, "ror_display") or _names(entry, "label")), None) or text_at(entry, "name")
    links = [text_at(link, "value") for link in objects_at(entry, "links") if text_at(link, "type") == "website"]
    parents = [
        {"name": text_at(related, "label"), "ror": text_at(related, "id")}
        for related in objects_at(entry, "relationships")
        if (text_at(related, "type") or "").lower() == "parent"
    ]
    fields: dict[str, Value] = {
        "name": name,
        "ror": text_at(entry, "id"),
        "abbreviation": min(_names(entry, "acronym") or texts_at(entry, "acronyms"), default=None),
        "urls": [*filter(None, links), *texts_at(entry, "links")],
    }
    if len(parents) < 2:  # the shape holds one, and ROR does not say which comes first
        fields["parent"] = parents[0] if parents else None
    if vivo_type := _type(entry, name or "", bool(parents)):
        fields["type"] = vivo_type
    return fields


def _names(entry: Object, name_type: str) -> list[str]:
    names = [name for name in objects_at(entry, "names") if name_type in texts_at(name, "types")]
    return [text for name in names if (text := text_at(name, "value"))]


def _type(entry: Object, name: str, has_parent: bool) -> str | None:
    """ROR's "education" covers schools and faculties too."""
    types = [each.lower() for each in texts_at(entry, "types")]
    if "education" in types and "univers" in name.lower() and not has_parent:
        return "University"
    return next((vivo for ror_type, vivo in TYPES.items() if ror_type in types), None)
