"""Reads RIS, in the dialects of reference managers, databases and publishers' sites."""

import re
from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats.text_input import Tagged, lines, tagged_records
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import (
    IN_PERIODICALS,
    STANDING_ALONE,
    Person,
    Work,
    doi_in,
    isbns_in,
    iso_date,
    issns_in,
    page_range,
    person,
    split,
)
from ingest.sources.formats.wos_bylines import Byline
from ingest.sources.record import Item, Rejected

TAGGED_LINE = re.compile(r"\s{0,8}([A-Z][A-Z0-9]|DOI)(?:\s\s[-–—]|\s[-–—](?=\s|$))")
MAX_ISSUE_SIZE = 40  # Zotero moves the addresses of an Embase record to IS
_CORRECTS = re.compile(r"(?i)(?:erratum|corrigendum|(?:author |publisher )?correction)(?: to)?:|erratum\b")


class _Entry:
    """Each method takes tags in order of preference, and uses the first that has a value."""

    def __init__(self, record: Tagged) -> None:
        self.values = record.values

    def all(self, *tags: str) -> list[str]:
        """A value that runs over several lines is one value."""
        found = ([text for each in self.values.get(tag, []) if (text := " ".join(each).strip())] for tag in tags)
        return next(filter(None, found), [])

    def one(self, *tags: str) -> str | None:
        return next(iter(self.all(*tags)), None)

    def lines(self, tag: str) -> list[str]:
        """EndNote writes a list as one tag and a line for each item."""
        return [line for each in self.values.get(tag, []) for line in each if line]


def read(path: Path) -> Iterator[Item]:
    record = None
    for record in tagged_records(path, TAGGED_LINE, "TY"):
        place = f"line {record.line}"
        if record.closed and record.values:
            work = _work(_Entry(record))
            yield work.record(work.own_key(), place)
        else:
            yield Rejected(place, "the record is cut off: it must run from TY to ER")
    if record is None:
        is_medline = next((line for line in lines(path) if line.strip()), "").startswith("PMID-")
        advice = " It is PubMed's MEDLINE text: use PubMed XML instead." if is_medline else ""
        raise InputError(f'{path} is not RIS: no record in it begins with "TY  - ".{advice}')


def _work(entry: _Entry) -> Work:
    kind, numbers = _type(entry), " ".join(entry.all("SN"))
    links = [link for tag in ("UR", "L3", "L2") for text in entry.all(tag) for link in split(text, r"\s")]
    abbreviation = entry.one("J2", "JA", "JI", "J1")
    pmid, pmcid = _pubmed_ids(entry)
    return Work(
        type=kind,
        title=entry.one("TI", "T1", "CT") or (entry.one("BT") if kind in STANDING_ALONE else None),
        authors=_authors(entry),
        editors=[_person(name) for name in entry.all("ED", "A3" if kind == "Book" else "A2")],
        date=iso_date(entry.one("PY", "Y1"), entry.one("Y1"), entry.one("DA")) or entry.one("PY", "Y1"),
        container=_container(entry, kind) or abbreviation,
        abbreviation=abbreviation,
        issns=issns_in(numbers),
        isbns=isbns_in(numbers),
        volume=entry.one("VL"),
        issue=next((text for text in entry.all("IS", "CP") if len(text) <= MAX_ISSUE_SIZE), None),
        pages=page_range(entry.one("SP"), entry.one("EP")) or entry.one("C7"),
        doi=doi_in([*entry.all("DO", "DOI", "DI"), *entry.all("M3"), *links]) or entry.one("DO"),
        pmid=pmid,
        pmcid=pmcid,
        publisher=entry.one("PB", "PU"),
        place=entry.one("CY", "PP", "PI"),
        abstract=" ".join(entry.all("AB", "N2")),
        keywords=[word for line in entry.lines("KW") for word in split(line)],
        urls=" ".join(entry.all("UR")).split(),
    )


def _type(entry: _Entry) -> str | None:
    """To most programs all that is in a journal is JOUR. M3 may say more, and so may the title."""
    kind, detail = work_type(entry.one("TY")), work_type(entry.one("M3"))
    if kind != "AcademicArticle":
        return kind or detail
    if _CORRECTS.match(entry.one("TI", "T1") or ""):
        return "Erratum"
    return detail if detail in IN_PERIODICALS else kind


def _container(entry: _Entry, kind: str | None) -> str | None:
    if kind in IN_PERIODICALS:
        return entry.one("JF", "T2", "JO")
    return entry.one("BT", "T2", "JF", "JO") or (entry.one("C3") if kind == "ConferencePaper" else None)


def _authors(entry: _Entry) -> list[Person]:
    authors = [_person(name) for text in entry.lines("AU") or entry.lines("A1") for name in split(text)]
    # Only these two list all addresses. Others may give just the corresponding author's.
    if len(authors) == 1 or entry.one("DB") == "Scopus" or (entry.one("AN") or "").startswith("WOS:"):
        Byline(authors).add_shared_addresses(entry.lines("AD"))
    return authors


def _person(name: str) -> Person:
    """EndNote marks a body by a comma after its name."""
    return (
        {"group": name[:-1]} if name.endswith(",") and name.count(",") == 1 and " " in name else person(name.strip(","))
    )


def _pubmed_ids(entry: _Entry) -> tuple[str | None, str | None]:
    """C2 is the PMID at Scopus and the PMCID elsewhere. AN is a PMID only if the record came from PubMed."""
    custom, database = entry.one("C2") or "", " ".join(entry.all("DB") + entry.all("DP")).lower()
    pmid = entry.one("PM") or (custom if "scopus" in database else None)
    if not pmid and re.search("pubmed|nlm", database):
        pmid = entry.one("AN")
    return pmid if pmid and pmid.isdecimal() else None, custom if re.fullmatch(r"PMC\d+", custom) else None
