"""Reads PubMed XML: efetch replies, and the baseline and daily update files."""

import re
from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats.xml_input import Element, Parts, elements, local_name, parts_of, root_of, text_of
from ingest.sources.record import ET_AL, Deleted, Item, Nested, Record, Rejected, Value

KIND = "publications"
ARTICLES = ("PubmedArticle", "PubmedBookArticle")

# An article has several publication types. The first of these that it has decides.
TYPES = {
    "Published Erratum": "Erratum",
    "Retraction of Publication": "Erratum",
    "Retraction Notice": "Erratum",
    "Preprint": "WorkingPaper",
    "Dataset": "Dataset",
    "Practice Guideline": "ClinicalGuideline",
    "Guideline": "ClinicalGuideline",
    "Editorial": "EditorialArticle",
    "Comment": "Comment",
    "Review": "Review",
    "Systematic Review": "Review",
    "Scoping Review": "Review",
}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(rf"(\d{{4}})(?: (?:({'|'.join(MONTHS)})[a-z]*\.?|(0?[1-9]|1[0-2]))\b(?: (\d\d?)\b)?)?")
_ENDS_IN_ABBREVIATION = re.compile(r"(?:\.\.|\b[A-Za-z]\.[A-Za-z]| (?:et al|etc|spp?|nov|Inc|Ltd|Jr))\.$")


def read(path: Path) -> Iterator[Item]:
    """One record for each article or book. Of several versions of one PMID, the latest comes last."""
    _check_root(path)
    later_versions: list[tuple[int, Item]] = []
    deletions: list[Deleted] = []
    count = 0
    for element in elements(path, [*ARTICLES, "DeleteCitation", "DeleteDocument", "ERROR"]):
        if element.tag == "ERROR":
            raise _error_reply(path, element)
        if element.tag not in ARTICLES:
            deletions += _deletions(element, str(element.tag))
            continue
        count += 1
        version, item = _item(element, f"article {count}")
        if version > 1:
            later_versions.append((version, item))
        else:
            yield item
    yield from (item for _, item in sorted(later_versions, key=lambda pair: pair[0]))
    yield from deletions


def _check_root(path: Path) -> None:
    root = root_of(path)
    if root.tag in ("PubmedArticleSet", "PubmedBookArticleSet", *ARTICLES):
        return
    if (error := next(root.iter("ERROR"), None)) is not None:
        raise _error_reply(path, error)
    if root.tag == "eSearchResult":
        raise InputError(f"{path} is a PubMed search reply (eSearchResult), which lists only ids. Use efetch's reply.")
    raise InputError(f"{path} is not PubMed XML: its root element is <{local_name(root)}>, not <PubmedArticleSet>.")


def _error_reply(path: Path, error: Element) -> InputError:
    return InputError(f"{path} is an error reply from PubMed: {text_of(error)}")


def _deletions(listing: Element, place: str) -> list[Deleted]:
    """To withdraw a later version does not withdraw the work."""
    pmids = [text_of(pmid) for pmid in listing.iter("PMID") if _version(pmid) == 1]
    return [Deleted(KIND, pmid, place, extra=True) for pmid in pmids if pmid]


def _version(pmid: Element) -> int:
    version = pmid.get("Version", "")
    return int(version) if version.isdecimal() and len(version) < 9 else 1


def _item(element: Element, place: str) -> tuple[int, Item]:
    entry = parts_of(element)
    is_book = "BookDocument" in entry
    citation = parts_of(entry.get("BookDocument" if is_book else "MedlineCitation"))
    pmid = text_of(citation.get("PMID"))
    if not pmid:
        return 1, Rejected(place, "the record has no PMID")
    work = citation if is_book else parts_of(citation.get("Article"))
    if not work:
        return 1, Rejected(place, "the record has no Article element", pmid)
    ids = _identifiers(work, parts_of(entry.get("PubmedBookData" if is_book else "PubmedData")))
    fields = {
        **(_book_fields(work) if is_book else _article_fields(work, citation)),
        "pages": _pages(parts_of(work.get("Pagination"))),
        "doi": ids.get("doi"),
        "pmid": pmid,
        "pmcid": ids.get("pmc"),
        "abstract": _abstract(work.get("Abstract")),
        "keywords": list(dict.fromkeys(_texts(_siblings(citation.get("KeywordList")), "Keyword"))),
        "concepts": [{"name": name} for name in _texts(_siblings(citation.get("MeshHeadingList")), "DescriptorName")],
    }
    return _version(citation["PMID"]), Record(KIND, pmid, place, fields)


def _article_fields(article: Parts, citation: Parts) -> dict[str, Value]:
    journal = parts_of(article.get("Journal"))
    issue = parts_of(journal.get("JournalIssue"))
    types = _texts(_siblings(article.get("PublicationTypeList")), "PublicationType")
    return {
        "type": next((vivo for name, vivo in TYPES.items() if name in types), "AcademicArticle"),
        "title": _title(article),
        "authors": _people(article, "authors"),
        "editors": _people(article, "editors"),
        "venue": _journal(journal, parts_of(citation.get("MedlineJournalInfo"))),
        "publisher": None,
        "date": _date(issue.get("PubDate")) or _date(article.get("ArticleDate")),
        "volume": text_of(issue.get("Volume")),
        "issue": text_of(issue.get("Issue")),
    }


def _book_fields(document: Parts) -> dict[str, Value]:
    book = parts_of(document.get("Book"))
    chapter_title, book_title = _title(document), _plain_title(book.get("BookTitle"))
    is_chapter = chapter_title and "ArticleTitle" in document
    publisher = text_of(parts_of(book.get("Publisher")).get("PublisherName"))
    return {
        "type": "Chapter" if is_chapter else "Book",
        "title": chapter_title if is_chapter else book_title or chapter_title,
        "authors": _people(document, "authors") or _people(book, "authors"),
        "editors": _people(document, "editors") or _people(book, "editors"),
        "venue": {"title": book_title, "type": "Book"} if is_chapter and book_title else None,
        "publisher": {"name": publisher} if publisher else None,
        "date": _date(document.get("ContributionDate")) or _date(book.get("PubDate")),
        "volume": text_of(book.get("Volume")),
        "issue": None,
    }


def _journal(journal: Parts, catalogue: Parts) -> Nested | None:
    issn = journal.get("ISSN")
    number, linking = text_of(issn), text_of(catalogue.get("ISSNLinking"))
    electronic = number if issn is not None and issn.get("IssnType") == "Electronic" else None
    abbreviation = text_of(journal.get("ISOAbbreviation")) or text_of(catalogue.get("MedlineTA"))
    venue = {
        "title": text_of(journal.get("Title")) or abbreviation,
        "abbreviation": abbreviation,
        # The linking ISSN is the printed edition's, if there is one.
        "issn": next((each for each in (number, linking) if each and each != electronic), None),
        "eissn": electronic,
    }
    return venue if any(venue.values()) else None


def _title(work: Parts) -> str | None:
    return _plain_title(work.get("ArticleTitle")) or _plain_title(work.get("VernacularTitle"))


def _plain_title(element: Element | None) -> str | None:
    """Without what PubMed adds: a closing full stop, and brackets around a translation."""
    title = " ".join((text_of(element) or "").split())
    if title.startswith("[") and (translated := re.fullmatch(r"\[((?:[^][]|\[[^][]*\])*)\]\.?", title)):
        title = translated[1].removesuffix(" (author's transl)")
    if not _ENDS_IN_ABBREVIATION.search(title[-8:]):
        title = title.removesuffix(".")
    return None if title.lower() in ("", "not available", "in process citation") else title


def _people(work: Parts, role: str) -> list[Nested]:
    """A name marked as not valid is a misprint that the list also holds corrected."""
    lists = [each for each in _siblings(work.get("AuthorList")) if each.get("Type", "authors") == role]
    people = [_person(author) for each in lists for author in each if author.get("ValidYN") != "N"]
    return [person for person in people if person] + [ET_AL] * any(each.get("CompleteYN") == "N" for each in lists)


def _person(author: Element) -> Nested | None:
    names: dict[str, str | None] = {}
    affiliations = []
    for part in author.iter():
        tag = part.tag
        if tag == "Affiliation":
            affiliations.append(text_of(part))
        elif tag == "Identifier":
            names.setdefault(part.get("Source", "").upper(), text_of(part))
        elif tag != "Author" and tag != "AffiliationInfo":
            names[tag] = text_of(part)
    if not (family := names.get("LastName")):
        return {"group": group} if (group := names.get("CollectiveName")) else None
    return {
        "family_name": family,
        "given_name": names.get("ForeName") or names.get("FirstName") or " ".join(names.get("Initials") or "") or None,
        "suffix": names.get("Suffix"),
        "orcid": names.get("ORCID"),
        "affiliation": "; ".join(filter(None, affiliations)) or None,
    }


def _date(element: Element | None) -> str | None:
    """A range such as "1998 Dec-1999 Jan" gives its start, and a season gives its year."""
    words = [] if element is None else [text_of(part) or "" for part in element]
    if not (found := _DATE.search(" ".join(words).lower())):
        return None
    year, month_name, month, day = found.groups()
    numbers = (MONTHS.index(month_name) + 1 if month_name else month, day)
    return "-".join([year, *(f"{int(number):02}" for number in numbers if number)])


def _pages(pagination: Parts) -> str | None:
    ends = filter(None, (text_of(pagination.get(end)) for end in ("StartPage", "EndPage")))
    return text_of(pagination.get("MedlinePgn")) or "-".join(ends) or None


def _identifiers(work: Parts, data: Parts) -> dict[str | None, str]:
    """The record's own identifiers by type. Those in its reference list are other works'."""
    located = [each for each in _siblings(work.get("ELocationID")) if each.get("ValidYN") != "N"]
    listed = [each for holder in (work, data) for each in holder.get("ArticleIdList", ())]
    return {each.get("IdType") or each.get("EIdType"): text for each in located + listed if (text := text_of(each))}


def _abstract(abstract: Element | None) -> str | None:
    sections = () if abstract is None else abstract.iterchildren("AbstractText")
    labelled = [(section.get("Label"), text) for section in sections if (text := text_of(section))]
    return " ".join(f"{label}: {text}" if label and label != "UNLABELLED" else text for label, text in labelled) or None


def _siblings(first: Element | None) -> list[Element]:
    """The element and those after it with the same tag."""
    return [] if first is None else [first, *first.itersiblings(first.tag)]


def _texts(holders: list[Element], tag: str) -> list[str]:
    return [text for holder in holders for element in holder.iter(tag) if (text := text_of(element))]
