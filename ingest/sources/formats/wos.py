"""Reads Web of Science exports: plain text with two-letter tags, and tab-delimited text with them as its header."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats.text_input import lines, tagged_records
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import Person, Work, isbns_in, iso_date, issns_in, page_range, person, split
from ingest.sources.formats.wos_bylines import Byline
from ingest.sources.record import Item, Rejected

Values = dict[str, str]
TAGGED_LINE = re.compile(r"([A-Z][A-Z0-9])(?: |$)")
# In the tagged form these have an item on each line. Elsewhere a new line only wraps the text.
LISTS = {"AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "RP"}
PUBLICATION_TYPES = {"J": "AcademicArticle", "B": "Book", "C": "ConferencePaper", "P": "Patent"}
_ADDRESS = re.compile(r"(?:\[([^\[\]]*)\])?([^;\[]*)")


def read(path: Path) -> Iterator[Item]:
    start = [line for line in islice(lines(path), 20) if line.strip()]
    if any(map(_header, start)):
        return _tab_delimited(path)
    if any(re.match(r"PT [A-Z]\s*$|FN .*(?:Web of|ISI|Thomson|Clarivate)", line) for line in start):
        return _tagged(path)
    raise InputError(f'{path} is not a Web of Science export. Export it as "Plain text file" or "Tab delimited file".')


def _tagged(path: Path) -> Iterator[Item]:
    for record in tagged_records(path, TAGGED_LINE, "PT"):
        place = f"line {record.line}"
        if record.closed and record.values:
            values = {tag: ("; " if tag in LISTS else " ").join(each[0]) for tag, each in record.values.items()}
            yield _item(values, place)
        else:
            yield Rejected(place, "the record is cut off: it must run from PT to ER")


def _tab_delimited(path: Path) -> Iterator[Item]:
    header: list[str] = []
    for number, line in enumerate(lines(path), 1):
        if names := _header(line):
            header = names
        if names or not header or not line.strip():
            continue
        cells = _cells(line)
        values = dict(zip(header, cells, strict=False))
        if any(cells[len(header) :]) or ("UT" in header and ":" not in values.get("UT", "")):
            yield Rejected(f"line {number}", "the row is cut off, or its cells do not fit the header")
        else:
            yield _item(values, f"line {number}")


def _header(line: str) -> list[str] | None:
    """Exports that were joined into one file each bring their own."""
    tags = _cells(line.upper()) if len(line) < 1000 else []
    return tags if "TI" in tags and {"PT", "AU", "UT"} & set(tags) else None


def _cells(line: str) -> list[str]:
    """The export never quotes a cell, but a spreadsheet that saves it again does."""
    return [
        cell[1:-1].replace('""', '"') if cell[:1] == '"' and re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell.strip()
        for cell in line.split("\t")
    ]


def _item(values: Values, place: str) -> Item:
    get = {tag: text for tag, text in values.items() if text}.get
    work = Work(
        type=work_type(get("DT")) or PUBLICATION_TYPES.get(get("PT", "")),
        title=get("TI"),
        authors=_authors(values),
        editors=[person(name) for name in split(get("BE"))],
        date=iso_date(get("PY"), get("PD")) or get("PY") or iso_date(get("EA")),
        container=get("SO"),
        abbreviation=get("JI") or get("J9"),
        issns=issns_in(get("SN")),
        eissns=issns_in(get("EI")),
        isbns=isbns_in(get("BN")),
        volume=get("VL"),
        issue=get("IS"),
        pages=page_range(get("BP"), get("EP")) or get("AR"),
        doi=get("DI"),
        pmid=get("PM"),
        publisher=get("PU"),
        place=get("PI"),
        abstract=get("AB"),
        keywords=split(get("DE")),
    )
    return work.record(accession_number(get("UT")) or work.own_key(), place)


def accession_number(text: str | None) -> str | None:
    """Older exports write the same number with ISI: in front."""
    return text and re.sub("^ISI:", "WOS:", text)


def _authors(values: Values) -> list[Person]:
    names = next(filter(None, (split(values.get(tag)) for tag in ("AF", "AU", "BF", "BA"))), [])
    authors = [person(name) for name in names if name != "[Anonymous]"]
    byline = Byline(authors)
    addresses = [(names, text) for names, text in _ADDRESS.findall(values.get("C1", "")) if text.strip()]
    for listed, address in addresses:
        byline.add_address(split(listed), address)
    if not any(listed for listed, _ in addresses):
        byline.add_shared_addresses([address for _, address in addresses])
    for line in values.get("RP", "").split(".; "):
        byline.add_corresponding(line)
    byline.add_identifiers("orcid", values.get("OI"))
    byline.add_identifiers("researcher_id", values.get("RI"))
    byline.add_emails(values.get("EM"))
    groups: list[Person] = [
        {"group": name} for name in split(values.get("CA") or ("" if authors else values.get("GP")))
    ]
    return authors + groups
