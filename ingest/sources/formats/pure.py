"""Reads JSON from Pure's API and from its older web service (5.x)."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats import pure_fields as fields
from ingest.sources.formats.accounts import known, withheld
from ingest.sources.formats.json_input import Object, at, documents, list_at, objects_at, text_at
from ingest.sources.formats.pure_fields import Fields, is_public, text_of, uuid_of
from ingest.sources.record import Item, Record, Rejected, Skipped

READERS: dict[str, tuple[str, Callable[[Object], Fields]]] = {
    "ResearchOutput": ("publications", fields.output),
    "DataSet": ("publications", fields.dataset),
    "Patent": ("patents", fields.patent),
    "Person": ("people", fields.person),
    "Organization": ("organizations", fields.organization),
    "ExternalOrganization": ("organizations", fields.organization),
    "Project": ("projects", fields.project),
    "Award": ("grants", fields.award),
}
# The older service does not say what an item is. The first of these keys that it has tells.
TELLING_KEYS = {
    "publicationStatuses": "ResearchOutput",
    "staffOrganisationAssociations": "Person",
    "awardholders": "Award",
    "participants": "Project",
    "receiversOfPrize": "Prize",
}
APPOINTMENTS = ("staffOrganizationAssociations", "staffOrganisationAssociations")


def read(path: Path) -> Iterator[Item]:
    for number, item in enumerate(_entries(path), 1):
        place, key, family = f"item {number}", text_at(item, "uuid"), _family(item)
        if not key:
            yield Rejected(place, "the item has no uuid")
        elif family == "Prize":
            yield from _receipts(item, key, place)
        elif family not in READERS:
            yield Skipped(place, f"the shapes have no kind for {family or 'this item'}")
        else:
            kind, fields_of = READERS[family]
            yield from [Record(kind, key, place, fields_of(item))] if is_public(item) else withheld(kind, key, place)
            yield from _positions(item, key, place)


def _entries(path: Path) -> Iterator[Any]:
    for document in documents(path):
        if isinstance(document, dict) and "count" in document and document.keys() & {"items", "pageInformation"}:
            yield from list_at(document, "items")
        elif text_at(document, "uuid"):
            yield document
        else:
            said = text_at(document, "detail") or text_at(document, "description") or text_at(document, "title")
            raise InputError(f"{path} is not a page of items from Pure" + (f": it says {said}" if said else "."))


def _family(item: Any) -> str | None:
    if "/researchoutputtypes/patent/" in (text_at(item, "type", "uri") or ""):
        return "Patent"
    if named := text_at(item, "systemName"):
        return named
    if told := next((family for key, family in TELLING_KEYS.items() if at(item, key) is not None), None):
        return told
    if text_at(item, "name", "lastName"):
        return "Person"
    return "Organization" if "organisationtypes/" in (text_at(item, "type", "uri") or "") else None


def _positions(person: Object, key: str, place: str) -> Iterator[Item]:
    for post in (each for name in APPOINTMENTS for each in objects_at(person, name)):
        unit = at(post, "organization") or at(post, "organisationalUnit")
        position = fields.position(post, key, uuid_of(unit))
        own_key = text_at(post, "pureId") or f"{key}|{uuid_of(unit)}|{position['start'] or ''}"
        if not (is_public(person) and is_public(post)):
            yield from withheld("positions", own_key, place, extra=True)
            continue
        yield Record("positions", own_key, place, position, extra=True)
        if (uuid := uuid_of(unit)) and (name := text_of(at(unit, "name"))):
            yield Record("organizations", uuid, place, {"name": name}, extra=True)


def _receipts(prize: Object, key: str, place: str) -> Iterator[Item]:
    """One award for each receiver who has a profile. The first stands for the prize in the count."""
    receivers = objects_at(prize, "receivers") + objects_at(prize, "receiversOfPrize")
    people = sorted({uuid for each in receivers if (uuid := uuid_of(at(each, "person")))})
    if not people:
        yield Skipped(place, "none of the prize's receivers has a profile")
    for n, person in enumerate(people):
        if is_public(prize):
            receipt = known(fields.prize(prize)) | {"person": {"id": person}}
            yield Record("awards", f"{key}|{person}", place, receipt, extra=n > 0)
        else:
            yield from withheld("awards", f"{key}|{person}", place, extra=n > 0)
