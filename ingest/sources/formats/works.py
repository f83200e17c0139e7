"""What the bibliographic formats share: a work as they describe it, and how that becomes a record."""

import hashlib
import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from ingest.sources.formats.pubmed import MONTHS
from ingest.sources.formats.work_types import GENERAL
from ingest.sources.record import Nested, Record, Value

KIND = "publications"
Person = dict[str, str | None]

IN_PERIODICALS = {"AcademicArticle", "Article", "Review", "EditorialArticle", "Erratum", "Abstract"}
STANDING_ALONE = {"Book", "EditedBook", "Proceedings", "Thesis", "Report", "Manual", "Standard"}
SUFFIX = re.compile(r"[JS]r\.?|II|III|IV|2nd|3rd")
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?>"""
_HEADING = re.compile(r"\s*<(?:jats:)?title>\s*(?:abstract|summary)\W{0,3}</(?:jats:)?title>", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:jats:)?(?:p|br|div|sec|title|li|list-item|[uo]l|h\d|t[rdh]){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(
    rf"</?(?:(?:jats|mml|ns\d):[\w-]+|[abiu]|em|strong|su[bp]|inf|scp?|span|font|italic|bold|tt|ovl|code|img|table|tbody"
    rf"|inline-formula|tex-math|math|m[ino]|mrow|msu[bp]){_ATTRIBUTES}",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)([12]\d{3})(?:[-/](\d\d?)(?!\d)(?:[-/](\d\d?)(?!\d))?|(?!\d))")
_MONTH = re.compile(rf"(?:\b(\d\d?)[ .~-]+)?\b({'|'.join(MONTHS)})[a-z]*\.?(?:[ ~]+(\d\d?)\b)?", re.IGNORECASE)
_ISBN = re.compile(r"(?<![\d-])(?:97[89]-?)?(?:\d-?){9}[\dXx](?![\d-])")
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")
_DOI = re.compile(r"(?:doi\.org/|doi:? ?|^)(10\.\d{4,9}/\S+)", re.IGNORECASE)
# These lead to a database's own entry, which a reader of VIVO may not be able to open.
_VERSION = re.compile(r"[._/-]?v\d+|\.[1-9]\d?")
_UNRELATED_VERSION = re.compile(r"(10\.\d+)/(?:zenodo\.\d+|[0-9a-z]{5}-[0-9a-z]{3}\d\d)")
_NOT_THE_WORK = re.compile(r"https?://[^/]*\b(?:doi\.org|scopus\.com|embase\.com|webof(?:science|knowledge)\.com)")


@dataclass(kw_only=True, slots=True)
class Work:
    """`container` is the journal, book or proceedings; `container_type` is given only where the format says it."""

    type: str | None
    title: str | None
    authors: Sequence[Person] = ()
    editors: Sequence[Person] = ()
    date: str | None = None
    container: str | None = None
    container_type: str | None = None
    abbreviation: str | None = None
    issns: Sequence[str] = ()
    eissns: Sequence[str] = ()
    isbns: Sequence[str] = ()
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    doi: str | None = None
    pmid: str | None = None
    pmcid: str | None = None
    publisher: str | None = None
    place: str | None = None
    abstract: str | None = None
    keywords: Sequence[str] = ()
    concepts: Sequence[str] = ()
    urls: Sequence[str] = ()

    def record(self, key: str, place: str) -> Record:
        if self.type == "Patent":
            return Record("patents", key, place, {"title": plain(self.title), "inventors": self.authors})
        venue = self._venue()
        # An article's publisher is its journal's, and a chapter's ISBN is its book's.
        in_periodical = venue is not None and venue["type"] is None
        publisher = None if in_periodical else plain(self.publisher)
        fields: dict[str, Value] = {
            "type": self.type or ("AcademicArticle" if in_periodical else GENERAL),
            "title": plain(self.title),
            "authors": self.authors,
            "editors": self.editors,
            "date": self.date,
            "venue": venue,
            "volume": self.volume,
            "issue": self.issue,
            "pages": None if self.type in STANDING_ALONE else self.pages,
            "doi": self.doi,
            "pmid": self.pmid,
            "pmcid": self.pmcid,
            "isbn": _distinct(self.isbns) if self.type in STANDING_ALONE else [],
            "publisher": {"name": publisher} if publisher else None,
            "place": None if in_periodical else self.place,
            "abstract": plain(self.abstract),
            "keywords": _distinct(map(plain, self.keywords)),
            "concepts": [{"name": name} for name in _distinct(self.concepts)],
            "urls": _distinct(url for url in self.urls if re.match("https?://", url) and not _NOT_THE_WORK.match(url)),
        }
        return Record(KIND, key, place, fields)

    def own_key(self) -> str:
        """For a record without an id. Chapters and abstracts often carry the DOI of the whole volume."""
        doi = doi_in([self.doi])
        if doi and self.type not in ("Chapter", "Abstract"):
            return doi.lower()
        first_author = self.authors[0] if self.authors else {}
        name = first_author.get("family_name") or first_author.get("name") or first_author.get("group")
        facts = (self.title, (self.date or "")[:4], name, self.container, self.volume, self.issue, self.pages)
        letters = "|".join(re.sub(r"\W", "", fact or "").casefold() for fact in facts)
        return hashlib.sha256(letters.encode()).hexdigest()[:20]

    def _venue(self) -> Nested | None:
        title, has_issn = plain(self.container), bool(self.issns or self.eissns)
        if self.type in STANDING_ALONE or not (title or has_issn):
            return None
        kind = self.container_type or self._container_type(has_issn)
        if kind in ("Book", "Proceedings"):
            # An ISSN here is that of a series, and would make all its volumes one.
            return {"title": title, "type": kind} if title else None
        if kind is None:
            return None
        return {
            "title": title or self.abbreviation,
            "type": None if kind == "Journal" else kind,
            "abbreviation": self.abbreviation if self.abbreviation != title else None,
            "issn": _distinct(issn for issn in self.issns if issn not in self.eissns),
            "eissn": _distinct(self.eissns),
        }

    def _container_type(self, has_issn: bool) -> str | None:
        if self.type == "Chapter":
            return "Book"
        if self.type == "ConferencePaper" and (self.isbns or not has_issn):
            return "Proceedings"
        return "Journal" if has_issn or self.type in IN_PERIODICALS else None


def plain(text: str | None) -> str | None:
    """Without the HTML or JATS that publishers deposit, some of it escaped twice. "a < b" stays."""
    if not text:
        return None
    if "&" in text:
        text = _ENTITY.sub(lambda found: html.unescape(f"&{found[1]}"), text)
    if "<" in text:
        if heading := _HEADING.match(text):
            text = text[heading.end() :]
        text = _INLINE_TAG.sub(lambda tag: tag[0] * _is_text(tag), _BLOCK_TAG.sub(" ", text))
    return " ".join(text.split()) or None


def _is_text(tag: re.Match[str]) -> bool:
    """As in "the <table> element" and "<a> dislocations". Emphasis that was never closed is still markup."""
    name = tag[0][1:-1].lower()
    return name in ("a", "u", "code", "font", "img", "math", "span", "table") and f"</{name}" not in tag.string.lower()


def person(name: str) -> Person:
    """A name in one string. Formats disagree on where a suffix goes between the commas, so it is taken out here."""
    parts = [part.strip() for part in name.split(",")]
    if len(parts) == 3:
        for given, suffix in ((parts[1], parts[2]), (parts[2], parts[1])):
            if SUFFIX.fullmatch(suffix):
                return {"family_name": parts[0], "given_name": given, "suffix": suffix}
    return {"name": name.strip()}


def iso_date(*texts: str | None) -> str | None:
    """From "2011/03/09/", "2011-03" or a year and "MAR 9". A range gives its start, and a season its year."""
    text = re.sub(r"\b([12]\d{3})([01]\d)([0-3]\d)\b", r"\1-\2-\3", " ".join(filter(None, texts)))
    if not (dates := _YEAR.findall(text)):
        return None
    year, month, day = max((date for date in dates if date[0] == dates[0][0]), key=lambda date: sum(map(bool, date)))
    if not month and all(date[0] == year for date in dates) and (named := _MONTH.search(text)):
        month, day = MONTHS.index(named[2].lower()) + 1, named[3] or named[1]
    if not 1 <= int(month or 0) <= 12:
        return str(year)
    return f"{year}-{int(month):02}" + (f"-{int(day):02}" if int(day or 0) else "")


def page_range(first: str | None, last: str | None) -> str | None:
    """Web of Science ends an article that continues elsewhere on page "+"."""
    return f"{first}-{last}" if first and last and last not in "+&" and "-" not in first else first


def split(text: str | None, separators: str = ";") -> list[str]:
    return [piece for part in re.split(f"[{separators}]", text or "") if (piece := part.strip())]


def issns_in(text: str | None) -> list[str]:
    return _ISSN.findall(text or "")


def isbns_in(text: str | None) -> list[str]:
    return _ISBN.findall(text or "")


def doi_in(texts: Iterable[str | None]) -> str | None:
    """The first that is a DOI or a link to one."""
    found = next((found for text in texts if text and (found := _DOI.search(text))), None)
    return found and (unquote(found[1]) if "doi.org/" in found.string else found[1])


def _distinct(texts: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, texts)))


def doi_of_all_versions(own: str | None, version_of: str | None) -> str | None:
    """The DOI that a work says it is a version of, if that is plainly the same deposit's. Otherwise its own.

    The relation also leads from a preprint to its article, and from one edition of a book to another.
    """
    one, other = ((doi_in([text]) or "").lower() for text in (own, version_of))
    if other and one.startswith(other) and _VERSION.fullmatch(one.removeprefix(other)):
        return other
    ours, theirs = _UNRELATED_VERSION.fullmatch(one), _UNRELATED_VERSION.fullmatch(other)
    return other if ours and theirs and ours[1] == theirs[1] else own
