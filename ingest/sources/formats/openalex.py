"""Reads OpenAlex works: replies of the API, snapshot files, and bare records."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.json_input import Object, at, list_at, objects_at, text_at, texts_at
from ingest.sources.formats.json_works import read_works
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import Person, Work, page_range, plain
from ingest.sources.record import ET_AL, Item, Rejected, Skipped

WORK_ID = re.compile(r"(?:https?://openalex\.org/)?(W\d+)", re.IGNORECASE)
CONTAINER_TYPES = {"journal": "Journal", "book series": "Series", "conference": "Proceedings"}
# These are where a work can be had, not what it appeared in.
PLATFORMS = ("repository", "ebook platform")
MAX_LISTED_AUTHORS = 100


def read(path: Path) -> Iterator[Item]:
    return read_works(path, "OpenAlex", entries_of, _item)


def entries_of(path: Path, document: Object) -> list[Any] | None:
    if error := text_at(document, "error"):
        raise InputError(
            f"{path} is an error reply from OpenAlex: {error}: {(text_at(document, 'message') or '')[:200]}"
        )
    if isinstance(results := document.get("results"), list):
        return results if any(map(key_of, results)) or (not results and at(document, "meta", "count")) else None
    return [document] if key_of(document) else None


def key_of(entry: Any) -> str | None:
    found = WORK_ID.fullmatch(text_at(entry, "id") or "")
    return found[1].upper() if found else None


def is_cut(entry: Any) -> bool:
    """Whether the work may have more authors than it shows. The flag is not always there."""
    return len(list_at(entry, "authorships")) == MAX_LISTED_AUTHORS or at(entry, "is_authors_truncated") is True


def _item(entry: Object, place: str) -> Item:
    if not (key := key_of(entry)):
        return Rejected(place, "the record has no OpenAlex work id")
    if entry.get("is_paratext") is True or entry.get("type") in ("paratext", "grant"):
        return Skipped(place, "a cover, a table of contents or a grant is not a work")
    location = entry.get("primary_location")
    source = at(location, "source") or entry.get("host_venue")
    source_type = text_at(source, "type")
    is_platform = source_type in PLATFORMS
    container = None if is_platform else text_at(source, "display_name")
    authorships = objects_at(entry, "authorships")
    work = Work(
        type=_type(entry),
        title=text_at(entry, "title") or text_at(entry, "display_name"),
        authors=[author for each in authorships if (author := _author(each))] + [ET_AL] * is_cut(entry),
        # An unknown month or day is written as 01.
        date=re.sub("(-01)+$", "", text_at(entry, "publication_date") or "") or text_at(entry, "publication_year"),
        container=container or (None if source_type == "repository" else text_at(location, "raw_source_name")),
        container_type=CONTAINER_TYPES.get(source_type or ""),
        issns=[] if is_platform else texts_at(source, "issn") or texts_at(source, "issn_l"),
        volume=text_at(entry, "biblio", "volume"),
        issue=text_at(entry, "biblio", "issue"),
        pages=page_range(text_at(entry, "biblio", "first_page"), text_at(entry, "biblio", "last_page")),
        doi=text_at(entry, "doi") or text_at(entry, "ids", "doi"),
        pmid=text_at(entry, "ids", "pmid"),
        pmcid=text_at(entry, "ids", "pmcid"),
        publisher=text_at(source, "host_organization_name"),
        abstract=_abstract(entry.get("abstract_inverted_index")),
        concepts=[name for each in objects_at(entry, "mesh") if (name := text_at(each, "descriptor_name"))],
        urls=texts_at(location, "landing_page_url"),
    )
    return work.record(key, place)


def _type(entry: Object) -> str | None:
    """OpenAlex long called conference papers articles, and kept the publisher's word beside its own."""
    own = work_type(text_at(entry, "type"))
    deposited = work_type(text_at(entry, "type_crossref") or text_at(entry, "primary_location", "raw_type"))
    return deposited or own if own in (None, "AcademicArticle") else own


def _author(authorship: Object) -> Person | None:
    name = plain(text_at(authorship, "raw_author_name") or text_at(authorship, "author", "display_name"))
    if not name:
        return None
    affiliations = texts_at(authorship, "raw_affiliation_strings") or texts_at(authorship, "raw_affiliation_string")
    affiliations = affiliations or [
        text for each in objects_at(authorship, "institutions") if (text := text_at(each, "display_name"))
    ]
    return {
        "name": name,
        "orcid": text_at(authorship, "raw_orcid"),
        "guessed_orcid": text_at(authorship, "author", "orcid"),  # OpenAlex's own matching may have assigned it
        "affiliation": plain("; ".join(affiliations)),
        "corresponding": "true" if authorship.get("is_corresponding") is True else None,
    }


def _abstract(index: Any) -> str | None:
    """The index lists each word's positions. They are digits, so the shorter comes first."""
    if not isinstance(index, dict):
        return None
    words = sorted(
        (len(position), position, word)
        for word, positions in index.items()
        if isinstance(positions, list)
        for position in positions
        if isinstance(position, str)
    )
    return text_at(" ".join([word for _, _, word in words]))
