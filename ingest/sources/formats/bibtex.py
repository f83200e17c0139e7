"""Reads BibTeX and BibLaTeX, with the fields that Web of Science and Scopus add."""

import re
from collections.abc import Iterator
from pathlib import Path

from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

from ingest.errors import InputError
from ingest.sources.formats.bibtex_entries import BibEntry, entries
from ingest.sources.formats.latex import printed, verbatim
from ingest.sources.formats.text_input import lines
from ingest.sources.formats.work_types import work_type
from ingest.sources.formats.works import (
    IN_PERIODICALS,
    Person,
    Work,
    doi_in,
    isbns_in,
    iso_date,
    issns_in,
    person,
    split,
)
from ingest.sources.formats.wos import accession_number
from ingest.sources.formats.wos_bylines import Byline
from ingest.sources.record import Item, Rejected, Skipped

Fields = dict[str, str]
INHERITED = ("booktitle", "editor", "year", "month", "date", "publisher", "address", "location", "volume", "isbn")
_CROSS_REFERENCE = re.compile(r'crossref\s*=\s*[{"]\s*([^\s}"]+)', re.IGNORECASE)


def read(path: Path) -> Iterator[Item]:
    parents = _parents(path)
    entry = None
    for entry in entries(path):
        if isinstance(entry, Rejected):
            yield entry
        elif entry.type in ("xdata", "set", "control"):
            yield Skipped(entry.place, f"@{entry.type} is not a work")
        else:
            fields = parents.get(entry.fields.get("crossref", "").strip().lower(), {}) | entry.fields
            work = _work(entry.type, fields)
            yield work.record(_key(entry, work), entry.place)
    if entry is None:
        raise InputError(f"{path} is not BibTeX: it has no entry such as @article{{key, ...}}.")


def _parents(path: Path) -> dict[str, Fields]:
    """What each entry that a `crossref` names hands down. It may come anywhere in the file."""
    wanted = {key.lower() for line in lines(path) if "ref" in line.lower() for key in _CROSS_REFERENCE.findall(line)}
    return {
        entry.key.lower(): {"booktitle": entry.fields.get("title", "")}
        | {name: entry.fields[name] for name in INHERITED if name in entry.fields}
        for entry in (entries(path) if wanted else ())
        if isinstance(entry, BibEntry) and entry.key.lower() in wanted
    }


def _key(entry: BibEntry, work: Work) -> str:
    """Different files use a citation key such as "ref1" for different works, so the title's start is added."""
    if re.match(r"(?:ISI|WOS):\w+$", entry.key):
        return accession_number(entry.key) or entry.key
    start = re.sub(r"\W", "", work.title or "").casefold()[:12]
    return f"{entry.key}/{start}" if entry.key else work.own_key()


def _work(entry_type: str, fields: Fields) -> Work:
    def text(*names: str) -> str | None:
        return next((found for name in names if name in fields and (found := printed(fields[name]))), None)

    def code(name: str) -> str | None:
        return verbatim(fields.get(name, "")) or None

    kind = _type(entry_type, fields)
    month = re.sub(r"^(\d\d?)$", r"-\1", text("month") or "")
    keywords = text("author_keywords", "keywords") or ""
    is_from_wos = "unique-id" in fields
    return Work(
        type=kind,
        title=": ".join(filter(None, [text("title"), text("subtitle")])),
        authors=_authors(fields),
        editors=_people(fields.get("editor", "")),
        date=iso_date(code("date"))
        or iso_date(f"{text('year')}{month if month[:1] == '-' else ''}", month, text("day")),
        container=text("journal", "journaltitle", "booktitle")
        if kind in IN_PERIODICALS
        else text("booktitle", "journal"),
        abbreviation=text("journal-iso", "shortjournal", "abbrev_source_title"),
        issns=issns_in(code("issn")),
        eissns=issns_in(code("eissn")),
        isbns=isbns_in(code("isbn")),
        volume=text("volume"),
        issue=re.sub("(?:^|, )SI$", "", text("number", "issue") or "") or None,  # SI only flags a special issue
        pages=text("pages", "article-number", "art_number", "eid"),
        doi=code("doi") or doi_in([code("url")]),
        pmid=code("pmid") or code("pubmed_id") or (code("eprint") if code("eprinttype") == "pubmed" else None),
        pmcid=code("pmcid"),
        publisher=text("publisher", "school", "institution"),
        place=None if is_from_wos else text("address", "location"),  # there it is the publisher's street address
        abstract=text("abstract"),
        keywords=split(keywords, ";" if ";" in keywords or is_from_wos else ","),
        urls=(code("url") or "").removeprefix("\\url").split(),
    )


def _type(entry_type: str, fields: Fields) -> str | None:
    """Google Scholar calls a preprint an article, with its number for a journal."""
    kind, detail = work_type(entry_type), work_type(fields.get("document_type") or fields.get("type"))
    journal = verbatim(fields.get("journal", "")).lower()
    if re.match(r"arxiv|corr$|(?:bio|med)rxiv", journal) or (kind is None and "archiveprefix" in fields):
        return "WorkingPaper"
    if kind == "Book" and "editor" in fields and "author" not in fields:
        return "EditedBook"
    return detail if kind is None or (kind == "AcademicArticle" and detail in IN_PERIODICALS) else kind


def _authors(fields: Fields) -> list[Person]:
    authors = _people(fields.get("author", ""))
    if "unique-id" in fields:
        byline = Byline(authors)
        addresses = [printed(line) for line in split(_unwrapped(fields.get("affiliation", "")), "\n")]
        for line in addresses:
            if not re.search(r"(?i) author\)", line):
                byline.add_address(*_names_and_address(line))
        for line in addresses:
            byline.add_corresponding(line)
        byline.add_identifiers("orcid", _listed(fields.get("orcid-numbers", "")))
        byline.add_identifiers("researcher_id", _listed(fields.get("researcherid-numbers", "")))
        byline.add_emails(verbatim(fields.get("author-email", "")))
    return authors


def _unwrapped(text: str) -> str:
    return text[1:-1] if text[:1] == "{" and text[-1:] == "}" else text


def _listed(text: str) -> str:
    return ";".join(printed(line) for line in text.split("\n"))


def _names_and_address(line: str) -> tuple[list[str], str]:
    """From "Pell, Osric; Ma, Lirong, Univ X, ..."."""
    *names, last = line.split("; ")
    parts = last.split(", ")
    length = 3 if "suffix" in person(", ".join(parts[:3])) else 2
    return [*names, ", ".join(parts[:length])], ", ".join(parts[length:])


def _people(text: str) -> list[Person]:
    text = " ".join(text.split())
    inner = _unwrapped(text).split(" and ")
    if len(inner) > 1 and all("," in name and "{" not in name for name in inner):  # needless braces around a list
        text = _unwrapped(text)
    names = re.split("(?i) and ", text)
    if any(name.count("{") != name.count("}") for name in names):  # only then is the slow, exact split needed
        names = split_multiple_persons_names(text)
    return [_person(name) for name in names if printed(name) not in ("", "[Anonymous]")]


def _person(name: str) -> Person:
    """Braces hold words together: around the whole name they mark a body."""
    if "{" not in name:
        return person(printed(name))
    if re.fullmatch(r"\{(?:[^{}]|\{[^{}]*\})*+\}", name):
        return {"group": printed(name)}
    if "," in name or not re.search(r"(?<!\w)\{[^\\{}][^{}]* ", name):
        return person(printed(name))
    parts = parse_single_name_into_parts(name, strict=False)
    return {"family_name": printed(" ".join(parts.von + parts.last)), "given_name": printed(" ".join(parts.first))}
