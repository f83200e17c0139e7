"""Reads Crossref works: replies of the REST API, the files of its public data set, and bare records."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.json_input import Object, at, list_at, objects_at, text_at, texts_at
from ingest.sources.formats.json_works import read_works
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import Person, Work, iso_date, plain
from ingest.sources.record import Item, Rejected, Skipped

NOT_WORKS = {"journal", "journal-volume", "book-series", "proceedings-series", "report-series", "component", "grant"}
DATES = ("published-print", "issued", "published", "published-online", "posted", "approved")


def read(path: Path) -> Iterator[Item]:
    return read_works(path, "Crossref", entries_of, _item)


def entries_of(path: Path, document: Object) -> list[Any] | None:
    if text_at(document, "status") in ("failed", "error"):
        causes = [text_at(each, "message") or text_at(each) or "" for each in list_at(document, "message")]
        raise InputError(f"{path} is an error reply from Crossref: {'; '.join(causes)}")
    if text_at(document, "message-type") not in (None, "work", "work-list"):
        return None
    body = document.get("message", document)
    if isinstance(items := at(body, "items"), list):
        return items if "message" in document or any(at(item, "DOI") for item in items) else None
    return [body] if at(body, "DOI") else None


def key_of(entry: Any) -> str | None:
    doi = text_at(entry, "DOI")
    return doi and doi.lower()


def _item(entry: Object, place: str) -> Item:
    if not (key := key_of(entry)):
        return Rejected(place, "the record has no DOI")
    if (genre := text_at(entry, "type")) in NOT_WORKS:
        return Skipped(place, f"a {genre} is not a work")
    containers = texts_at(entry, "container-title")
    kind = _type(entry)
    work = Work(
        type=kind,
        title=_title(entry),
        authors=_people(entry, "author"),
        editors=_people(entry, "editor"),
        date=next(filter(None, (_date(entry, name) for name in DATES)), None),
        # A chapter lists its series before its book.
        container=containers[-1 if kind in ("Chapter", "ConferencePaper") else 0] if containers else None,
        abbreviation=plain(_first(entry, "short-container-title")),
        issns=texts_at(entry, "ISSN"),
        eissns=[
            issn
            for each in objects_at(entry, "issn-type")
            if each.get("type") == "electronic" and (issn := text_at(each, "value"))
        ],
        isbns=texts_at(entry, "ISBN"),
        volume=text_at(entry, "volume"),
        issue=text_at(entry, "issue"),
        pages=text_at(entry, "page") or text_at(entry, "article-number"),
        doi=key,
        publisher=text_at(entry, "publisher"),
        place=text_at(entry, "publisher-location"),
        abstract=text_at(entry, "abstract"),
    )
    return work.record(key, place)


def _type(entry: Object) -> str | None:
    updates = [each for each in objects_at(entry, "update-to") if key_of(each) != key_of(entry)]
    if any(work_type(text_at(update, "type")) == "Erratum" for update in updates):
        return "Erratum"
    return work_type(text_at(entry, "type"), text_at(entry, "subtype"))


def _title(entry: Object) -> str | None:
    """Some publishers deposit the running head as the subtitle: it is in capitals, or repeats the title's words."""
    title = plain(_first(entry, "title") or _first(entry, "original-title"))
    subtitle = plain(_first(entry, "subtitle"))
    if not title or not subtitle or (subtitle.isupper() and not title.isupper()):
        return title
    in_title, words = (set(re.findall(r"\w{4,}", text.lower())) for text in (title, subtitle))
    if len(words & in_title) * 2 > len(words):
        return title
    return f"{title} {subtitle}" if title[-1] in ".:?!" else f"{title}: {subtitle}"


def _date(entry: Object, name: str) -> str | None:
    parts = list_at(entry, name, "date-parts")
    return iso_date("-".join(texts_at(parts[0]))) if parts else None


def _people(entry: Object, role: str) -> list[Person]:
    return [person for each in objects_at(entry, role) if (person := _person(each))]


def _person(entry: Object) -> Person | None:
    family, given = plain(text_at(entry, "family")), plain(text_at(entry, "given"))
    if not (family or given):
        return {"group": group} if (group := plain(text_at(entry, "name"))) else None
    affiliations = (plain(text_at(each, "name")) for each in objects_at(entry, "affiliation"))
    return {
        **({"family_name": family, "given_name": given} if family and given else {"name": family or given}),
        "suffix": text_at(entry, "suffix"),
        "orcid": text_at(entry, "ORCID"),
        "affiliation": "; ".join(filter(None, affiliations)) or None,
    }


def _first(entry: Object, name: str) -> str | None:
    return next(iter(texts_at(entry, name)), None)
