"""Reads DataCite DOIs: replies of the REST API, the files of its public data set, and bare records."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.json_input import Object, at, list_at, objects_at, text_at
from ingest.sources.formats.json_works import read_works
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import Person, Work, doi_in, doi_of_all_versions, iso_date, page_range, person, plain
from ingest.sources.record import Item, Rejected, Skipped


def read(path: Path) -> Iterator[Item]:
    return read_works(path, "DataCite", entries_of, _item)


def entries_of(path: Path, document: Object) -> list[Any] | None:
    if errors := objects_at(document, "errors"):
        raise InputError(f"{path} is an error reply from DataCite: {'; '.join(_texts(errors, 'title'))}")
    entries = list_at(document, "data") if "data" in document else [document]
    return entries if any(map(key_of, entries)) or (document.get("data") == [] and "meta" in document) else None


def key_of(entry: Any) -> str | None:
    if at(entry, "creators") is None and not isinstance(at(entry, "attributes"), dict):
        return None
    doi = doi_in([text_at(entry, "attributes", "doi"), text_at(entry, "doi"), text_at(entry, "id")])
    return doi and doi.lower()


def _item(entry: Object, place: str) -> Item | list[Item]:
    if not (key := key_of(entry)):
        return Rejected(place, "the record has no DOI")
    entry = entry["attributes"] if isinstance(entry.get("attributes"), dict) else entry
    if text_at(entry, "state") in ("draft", "registered"):
        return Skipped(place, "the DOI is not public")
    container = entry.get("container")
    numbers = [*objects_at(entry, "identifiers"), *objects_at(container)]
    editors = _having(entry, "contributors", "contributorType", "Editor")
    dates = _texts(_having(entry, "dates", "dateType", "Issued"), "date")
    concept = _concept(entry, key)
    work = Work(
        type=work_type(text_at(entry, "types", "resourceTypeGeneral"))
        or work_type(text_at(entry, "types", "resourceType")),
        title=_title(entry),
        authors=[author for each in objects_at(entry, "creators") if (author := _person(each))],
        editors=[editor for each in editors if (editor := _person(each))],
        date=iso_date(*dates[:1]) or text_at(entry, "publicationYear"),
        container=text_at(container, "title"),
        issns=_identifiers(numbers, "ISSN"),
        isbns=_identifiers(numbers, "ISBN"),
        volume=text_at(container, "volume"),
        issue=text_at(container, "issue"),
        pages=page_range(text_at(container, "firstPage"), text_at(container, "lastPage")),
        doi=doi_of_all_versions(key, concept),
        publisher=text_at(entry, "publisher") or text_at(entry, "publisher", "name"),
        abstract=next(iter(_texts(_having(entry, "descriptions", "descriptionType", "Abstract"), "description")), None),
        keywords=_texts(objects_at(entry, "subjects"), "subject"),
        urls=_texts([entry], "url"),
    )
    if concept:
        # As an extra record it gives way to the concept's own, and stands in for it where that is not listed.
        return [
            Skipped(place, "it is joined with the other versions of its work"),
            replace(work.record(concept, place), extra=True),
        ]
    return work.record(key, place)


def _concept(entry: Object, doi: str) -> str | None:
    """The DOI for all versions of the work. One with another prefix is the publisher's, of which this is a copy."""
    for relation in objects_at(entry, "relatedIdentifiers"):
        other = (doi_in([text_at(relation, "relatedIdentifier")]) or "").lower()
        is_version = text_at(relation, "relationType") == "IsVersionOf" or other == re.sub(r"\.v\d+$", "", doi)
        if is_version and other != doi and other.partition("/")[0] == doi.partition("/")[0]:
            return other
    return None


def _title(entry: Object) -> str | None:
    titles = _texts(_having(entry, "titles", "titleType", None) or objects_at(entry, "titles")[:1], "title")[:1]
    subtitles = _texts(_having(entry, "titles", "titleType", "Subtitle"), "title")[:1]
    return ": ".join(dict.fromkeys(titles + subtitles)) or None


def _person(entry: Object) -> Person | None:
    """Some repositories put the whole name in `familyName`."""
    name, family, given = (plain(text_at(entry, part)) for part in ("name", "familyName", "givenName"))
    if not (name := name or family or given):
        return None
    if entry.get("nameType") == "Organizational":
        return {"group": name}
    identifiers = [text_at(each, "nameIdentifier") or "" for each in objects_at(entry, "nameIdentifiers")]
    orcids = _texts(_having(entry, "nameIdentifiers", "nameIdentifierScheme", "ORCID"), "nameIdentifier")
    affiliations = (text_at(each) or text_at(each, "name") for each in list_at(entry, "affiliation"))
    return {
        **({"family_name": family, "given_name": given} if family and given else person(name)),
        "orcid": next(iter(orcids or [each for each in identifiers if "orcid.org/" in each]), None),
        "affiliation": plain("; ".join(filter(None, affiliations))),
    }


def _identifiers(entries: list[Object], scheme: str) -> list[str]:
    return _texts([each for each in entries if each.get("identifierType") == scheme], "identifier")


def _having(entry: Object, listing: str, name: str, value: str | None) -> list[Object]:
    return [each for each in objects_at(entry, listing) if text_at(each, name) == value]


def _texts(entries: list[Object], name: str) -> list[str]:
    return [text for each in entries if (text := text_at(each, name))]
