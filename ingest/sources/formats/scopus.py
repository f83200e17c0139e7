"""Reads Scopus CSV exports, in the layouts used since about 2015."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ingest.blocks import blocks
from ingest.errors import InputError
from ingest.sources.formats.delimited import DelimitedText
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import SUFFIX, Person, Work, isbns_in, page_range, person, split
from ingest.sources.record import Item, Rejected

Values = dict[str, str]
MAX_FILE_BYTES = 512 << 20  # an export holds at most 20,000 works
MAX_INSTITUTIONS = 500  # each is looked for in each author's addresses; with more, those stay joined
COLUMNS = ("Authors", "Title", "Year", "Source title", "DOI", "EID")
OWN_COLUMNS = {"eid", "sourcetitle", "authorsid", "citedby"}
EID = re.compile(r"2-s2\.0-\d+")
_INITIALS = r"(?:-?[^\W\d_]{1,2}\. ?){1,8}"
_SHORT_NAME = re.compile(rf"(.+?),? ({_INITIALS})(?:,? ({SUFFIX.pattern}))?")
_PLACEHOLDER = re.compile(r"\[No [\w ]+ (?:available|found)\]")


def read(path: Path) -> Iterator[Item]:
    text = DelimitedText(path, b"".join(blocks(path, MAX_FILE_BYTES)), COLUMNS, None, None)
    rows = (
        (number, [cell.replace("\xa0", " ").strip() for cell in cells]) for number, cells in enumerate(text.rows(), 1)
    )
    headers = (_column_names(cells) for _, cells in islice(rows, 20))
    header = next((names for names in headers if "title" in names and OWN_COLUMNS & set(names)), None)
    if header is None:
        raise InputError(f"{path} is not a Scopus CSV export: it lacks columns such as Title, Source title and EID.")
    for number, cells in rows:
        if any(cells) and _column_names(cells[:3]) != header[:3]:
            yield _item(header, cells, f"row {number}")


def _column_names(cells: list[str]) -> list[str]:
    """Only their letters count. For a while the title's column was called "Titles"."""
    return [re.sub("^titles$", "title", re.sub("[^a-z]", "", cell.lower())) for cell in cells]


def _item(header: list[str], cells: list[str], place: str) -> Item:
    values = dict(zip(header, _aligned(header, cells), strict=False))
    found = EID.fullmatch(values.get("eid", "")) or EID.search(values.get("link", ""))
    fits = len(cells) >= len(header) and not any(cells[len(header) :])
    if not (EID.fullmatch(values.get("eid", "")) or values.get("source") == "Scopus" or fits):
        return Rejected(place, f"the row has {len(cells)} cells for {len(header)} columns", found[0] if found else None)
    work = _work({name: text for name, text in values.items() if text and not _PLACEHOLDER.fullmatch(text)})
    return work.record(found[0] if found else work.own_key(), place)


def _aligned(header: list[str], cells: list[str]) -> list[str]:
    """Scopus writes a cell for each funding text, but its header may name fewer of them."""
    funding = [index for index, name in enumerate(header) if name.startswith("fundingtext")]
    surplus = len(cells) - len(header)
    if "eid" in header:
        surplus = next((at for at, cell in enumerate(cells) if EID.fullmatch(cell)), 0) - header.index("eid")
    if not funding or surplus <= 0:
        return cells
    return cells[: funding[-1] + 1] + cells[funding[-1] + 1 + surplus :]


def _work(values: Values) -> Work:
    get = values.get
    return Work(
        type=work_type(get("documenttype")) or (None if get("documenttype") else "AcademicArticle"),
        title=get("title"),
        authors=_authors(values),
        editors=[_person(name) for name in _names(re.sub(r"\.(?=[A-Z][a-z]{2})", ".; ", get("editors", "")))],
        date=get("year"),
        container=get("sourcetitle"),
        abbreviation=get("abbreviatedsourcetitle"),
        issns=[issn.zfill(8) for issn in split(get("issn"))],  # a spreadsheet drops leading zeros
        isbns=isbns_in(get("isbn")),
        volume=get("volume"),
        issue=get("issue"),
        pages=page_range(get("pagestart"), get("pageend")) or get("artno"),
        doi=get("doi"),
        pmid=get("pubmedid"),
        publisher=get("publisher"),
        abstract=get("abstract"),
        keywords=split(get("authorkeywords")),
    )


def _authors(values: Values) -> list[Person]:
    """The columns about authors run in step. One of another length cannot be trusted."""
    short_names = _names(values.get("authors", ""))
    full_names = [re.sub(r" \(\d+\)$", "", name) for name in split(values.get("authorfullnames"))]
    authors = [person(name) for name in full_names] or [_person(name) for name in short_names]
    institutions = list(dict.fromkeys(split(values.get("affiliations"))))
    institutions = institutions if len(institutions) <= MAX_INSTITUTIONS else []
    columns = {
        "scopus_id": split(values.get("authorsid")),
        "affiliation": [_affiliation(each, institutions) for each in split(values.get("authorswithaffiliations"))],
    }
    for field, texts in columns.items():
        if len(texts) == len(authors):
            for author, text in zip(authors, texts, strict=True):
                author[field] = text or None
    if len(short_names) == len(authors):
        _mark_corresponding(authors, short_names, values.get("correspondenceaddress", ""))
    return authors


def _names(text: str) -> list[str]:
    """From "Pell O.; Ma L.", "Pell O., Ma L." or "Pell, O., Ma, L."."""
    if ";" in text:
        return split(text)
    names: list[str] = []
    for part in split(text, ","):
        if names and (re.fullmatch(_INITIALS, part) or SUFFIX.fullmatch(part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _person(name: str) -> Person:
    found = _SHORT_NAME.fullmatch(name)
    return {"family_name": found[1], "given_name": found[2], "suffix": found[3]} if found else person(name)


def _affiliation(entry: str, institutions: list[str]) -> str:
    """The entry is a name and its addresses, with nothing but commas between them all."""
    name, _, rest = entry.partition(", ")
    addresses = rest if name.endswith(".") else rest.partition(", ")[2]
    return "; ".join(each for each in institutions if each in addresses) or addresses


def _mark_corresponding(authors: list[Person], names: list[str], text: str) -> None:
    """The text repeats "name; address; email: ...", with the initials before or after the family name."""
    spellings = [_words(name) for name in names]
    author = None
    for part in split(re.sub(r"(email: \S+)", r"\1;", text))[:100]:  # only a space may part an e-mail from a name
        if spellings.count(words := _words(part)) == 1:
            author = authors[spellings.index(words)]
            author["corresponding"] = "true"
        elif author and part.startswith("email:"):
            author["email"], author = part.removeprefix("email:").strip(), None


def _words(name: str) -> list[str]:
    return sorted(name.replace(",", " ").split())
