"""Reads Dublin Core records in the replies of an OAI-PMH repository."""

import re
from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import KIND, Person, Work, doi_in, isbns_in, iso_date, issns_in, person
from ingest.sources.formats.xml_input import Element, elements, local_name, root_of, text_of
from ingest.sources.record import Deleted, Item, Rejected

DUBLIN_CORE = ("{http://purl.org/dc/elements/1.1/}*", "{http://purl.org/dc/terms/}*")
Values = dict[str, list[str]]
# How Open Journal Systems fills dc:source: "Field Notes; Vol. 3 No. 2 (2020); 11-19".
_CITATION = re.compile(r"([^;]+); ?(?:Vol\.? ?(\w+))?,? ?(?:No\.? ?(\w+))?[^;]*\(\d{4}\)[^;]*(?:; ?(\w+ ?- ?\w+))?")
_LIFE_DATES = re.compile(r", (?:[bd]\. )?\d{4}\??(?:-\d{0,4})?\.?$")
_ISSN_ALONE = re.compile(r"(?i)(?:urn:|info:eu-repo/semantics/altIdentifier/)?(?:[ep]?issn[:/ ]*)?\d{4}-\d{3}[\dx]")


def read(path: Path) -> Iterator[Item]:
    root = root_of(path)
    if local_name(root) != "OAI-PMH":
        raise InputError(f"{path} is not an OAI-PMH reply: its root element is <{local_name(root)}>.")
    namespace = root.tag.removesuffix("OAI-PMH")
    count, is_empty_list = 0, False
    for element in elements(path, [f"{namespace}record", f"{namespace}error"]):
        if local_name(element) == "record":
            count += 1
            yield _item(path, element, f"record {count}")
        elif not (is_empty_list := element.get("code") == "noRecordsMatch"):
            raise InputError(f"{path} is an OAI-PMH error reply: {element.get('code')}: {text_of(element)}")
    if not count and not is_empty_list and root.find("{*}ListRecords") is None:
        raise InputError(f"{path} is an OAI-PMH reply without records. Use ListRecords or GetRecord.")


def _item(path: Path, record: Element, place: str) -> Item:
    header = record.find("{*}header")
    if header is None or not (key := text_of(header.find("{*}identifier"))):
        return Rejected(place, "the record has no identifier")
    if header.get("status") == "deleted":
        return Deleted(KIND, key, place)
    metadata = record.find("{*}metadata/*")
    if metadata is None:
        return Rejected(place, "the record has no metadata", key)
    values: Values = {}
    for element in metadata.iterchildren(*DUBLIN_CORE):
        if text := text_of(element):
            values.setdefault(local_name(element), []).append(text)
    if not values and local_name(metadata) != "dc":
        raise InputError(f"{path} holds <{local_name(metadata)}> records, not Dublin Core. Ask for oai_dc.")
    return _work(values).record(key, place)


def _work(values: Values) -> Work:
    identifiers, sources = values.get("identifier", []), values.get("source", [])
    # Other relations name other works.
    aliases = [text for text in values.get("relation", []) if "/altIdentifier/" in text]
    citation = next(filter(None, map(_CITATION.match, sources)), None)
    container, volume, issue, pages = citation.groups() if citation else (None,) * 4
    numbers = identifiers + sources + aliases
    return Work(
        type=work_type(*values.get("type", [])),
        title=_first(values, "title"),
        authors=[_person(name) for name in values.get("creator", [])],
        date=_date(values),
        container=container,
        volume=volume,
        issue=issue,
        pages=pages,
        issns=[issn for text in numbers if container and _ISSN_ALONE.fullmatch(text) for issn in issns_in(text)],
        isbns=[isbn for text in numbers if re.search("(?i)isbn|^97[89]", text) for isbn in isbns_in(text)],
        doi=doi_in(identifiers + [alias.partition("/altIdentifier/doi/")[2] for alias in aliases]),
        publisher=_first(values, "publisher"),
        abstract=_first(values, "abstract") or max(values.get("description", []), key=len, default=None),
        keywords=values.get("subject", []),
        urls=identifiers,
    )


def _date(values: Values) -> str | None:
    """A date with a time of day is when the repository took the item in, and a later date often ends an embargo."""
    texts = values.get("issued") or values.get("date", [])
    dates = [iso_date(text) for text in texts if not re.search(r"T\d\d:(?!00:00)|embargoEnd", text)]
    return min(filter(None, dates), key=lambda date: (date[:4], -len(date), date), default=None)


def _person(name: str) -> Person:
    return person(_LIFE_DATES.sub("", name))


def _first(values: Values, name: str) -> str | None:
    return next(iter(values.get(name, [])), None)
