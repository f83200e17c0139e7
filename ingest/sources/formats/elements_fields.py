"""The fields of Elements objects. An object holds one record from each database that knows it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ingest.sources.formats.accounts import date_of, known, money
from ingest.sources.formats.works import plain
from ingest.sources.formats.xml_input import Element, text_of
from ingest.sources.formats.xml_trees import text_in, texts_in
from ingest.sources.record import CLAIMED, Nested, Record, Value

Fields = dict[str, Value]

# After the record that a user prefers. Web of Science comes late because it writes in capitals.
PRECEDENCE = ("manual", "pubmed", "epmc", "crossref", "scopus", "dimensions", "wos", "wos-lite")
TYPES = {
    "journal-article": "AcademicArticle",
    "conference": "ConferencePaper",
    "book": "Book",
    "chapter": "Chapter",
    "report": "Report",
    "thesis-dissertation": "Thesis",
    "dataset": "Dataset",
    "poster": "ConferencePoster",
    "presentation": "Speech",
    "preprint": "WorkingPaper",
    "working-paper": "WorkingPaper",
    "internet-publication": "Webpage",
    "scholarly-edition": "EditedBook",
    "composition": "Score",
}
STATUSES = {
    "published": "published",
    "published online": "published",
    "accepted": "accepted",
    "submitted": "submitted",
    "in preparation": "draft",
    "unpublished": "unpublished",
}


class Claim(NamedTuple):
    """A user's own link to a work or a grant."""

    user: str
    link_type: str
    family_name: str | None


def user_key(number: str | None) -> str | None:
    """A bare number could be mistaken for another source's staff number."""
    return number and f"user/{number}"


class _Records:
    """Each field from the best record that has it."""

    def __init__(self, subject: Element) -> None:
        self.fields: dict[str, list[Element]] = {}
        for record in sorted(subject.iterfind("records/record"), key=_precedence):
            for field in record.iterfind("native/field"):
                self.fields.setdefault(field.get("name", ""), []).append(field)

    def first(self, name: str) -> Element | None:
        return next((field for field in self.fields.get(name, []) if text_of(field)), None)

    def text(self, *names: str) -> str | None:
        return next(filter(None, (text_in(self.first(name), "text") for name in names)), None)

    def date(self, *names: str) -> str | None:
        return next(filter(None, (_date(self.first(name), "date") for name in names)), None)

    def people(self, name: str) -> list[Nested]:
        """From the record that links most of them to users."""
        lists = [
            [person for each in field.iterfind("people/person") if (person := _person(each))]
            for field in self.fields.get(name, [])
        ]
        return max(filter(None, lists), key=lambda people: sum("id" in person for person in people), default=[])

    def keywords(self) -> list[str]:
        field = self.first("keywords")
        return (
            []
            if field is None
            else [text for e in field.iter("keyword") if not e.get("scheme") and (text := text_of(e))]
        )


def _precedence(record: Element) -> tuple[bool, int, str]:
    source = record.get("source-name", "")
    preferred = "true" in (record.get("is-preferred-record"), text_in(record, "is-preferred-record"))
    return not preferred, PRECEDENCE.index(source) if source in PRECEDENCE else len(PRECEDENCE), source


def _publication(subject: Element, claim: Claim | None) -> Fields:
    records, vivo_type = _Records(subject), TYPES.get(subject.get("type", ""), "Document")
    pages, host = records.first("pagination"), records.text("parent-title")
    journal = {"title": records.text("journal"), "issn": records.text("issn"), "eissn": records.text("eissn")}
    pubmed = subject.find("records/record[@source-name='pubmed']")
    return {
        "type": vivo_type,
        "title": plain(records.text("title")),
        "authors": _claimed(records.people("authors"), claim, "authorship"),
        "editors": _claimed(records.people("editors"), claim, "editorship"),
        "date": records.date("publication-date", "online-publication-date", "start-date"),
        "status": STATUSES.get((records.text("publication-status") or "").lower()),
        "venue": known(journal) if journal["title"] else {"title": host, "type": "Book"} if host else None,
        "publisher": known({"name": records.text("publisher")}),
        "place": records.text("place-of-publication"),
        "volume": records.text("volume"),
        "issue": records.text("issue"),
        "first_page": text_in(pages, "pagination/begin-page"),
        "last_page": text_in(pages, "pagination/end-page"),
        "doi": records.text("doi"),
        "pmid": None if pubmed is None else pubmed.get("id-at-source"),
        "isbn": records.text("isbn-13", "isbn-10") if vivo_type in ("Book", "EditedBook") else None,
        "abstract": plain(records.text("abstract")),
        "keywords": records.keywords(),
    }


def _patent(subject: Element, claim: Claim | None) -> Fields:
    records = _Records(subject)
    return {
        "title": plain(records.text("title")),
        "inventors": _claimed(records.people("authors"), claim, "authorship"),
        "number": records.text("patent-number"),
        "filed": records.date("filed-date"),
        "date": records.date("publication-date"),
        "abstract": plain(records.text("abstract")),
    }


def _grant(subject: Element, claim: Claim | None) -> Fields:
    records = _Records(subject)
    amount = next(subject.iterfind("records/record/native/field[@name='amount']/money"), None)
    fields: Fields = {
        "title": plain(records.text("title")),
        "funder": known({"name": records.text("funder-name")}),
        "award_number": records.text("funder-reference"),
        "local_number": records.text("institution-reference"),
        "amount": None if amount is None else money(text_of(amount), amount.get("iso-currency")),
        "start": records.date("start-date"),
        "end": records.date("end-date"),
        "abstract": plain(records.text("abstract", "description")),
    }
    if claim:
        leads = any(word in claim.link_type for word in ("primary", "principal")) and "co-" not in claim.link_type
        fields["principal_investigators" if leads else "investigators"] = [{"id": claim.user}]
    return fields


def _user(user: Element, _: Claim | None) -> Fields:
    shows_email = text_in(user, "institutional-email-is-public") != "false"
    overview = _Records(user).first("overview")
    return {
        "family_name": text_in(user, "last-name"),
        "given_name": text_in(user, "first-name"),
        "title": text_in(user, "position"),
        "email": text_in(user, "email-address") if shows_email else None,
        "overview": next((text_of(each) for each in _public(overview, "text")), None),
        **known({"orcid": text_in(user, ".//user-identifier-association[@scheme='orcid']")}),
    }


def history(user: Element, key: str, place: str) -> Iterator[Record]:
    """A user's public degrees and appointments. They have no ids, so what they say is their key."""
    records = _Records(user)
    for kind, name, item, details in (
        ("education", "degrees", "degree", {"note": "name", "field": "field-of-study"}),
        ("positions", "academic-appointments", "academic-appointment", {"title": "position"}),
    ):
        for each in _public(records.first(name), f"{name}/{item}"):
            where = text_in(each, "institution/line[@type='organisation']")
            said = {field: text_in(each, tag) for field, tag in details.items()} | {"start": _date(each, "start-date")}
            fields: Fields = {
                "person": {"id": key},
                "organization": known({"name": where}),
                "end": _date(each, "end-date"),
            }
            yield Record(
                kind, "|".join(filter(None, [key, where, *said.values()])), place, {**fields, **said}, extra=True
            )


def _public(field: Element | None, path: str) -> list[Element]:
    items = [] if field is None else field.findall(path)
    return [
        each for each in items if field is not None and {each.get("privacy"), field.get("privacy")} <= {"public", None}
    ]


def _person(person: Element) -> Nested:
    link = person.find("links/link[@type='elements/user']")
    details = {
        "id": None if link is None else user_key(link.get("id")),
        "family_name": text_in(person, "last-name"),
        "given_name": text_in(person, "first-names")
        or " ".join(filter(str.isalpha, text_in(person, "initials") or "")),
        "orcid": text_in(person, "identifiers/identifier[@scheme='orcid']"),
        "affiliation": "; ".join(texts_in(person, "addresses/address/line[@type='full']")),
    }
    return known(details)


def _claimed(people: list[Nested], claim: Claim | None, role: str) -> list[Nested]:
    if not claim or role not in claim.link_type or any(person.get("id") == claim.user for person in people):
        return people
    return [*people, known({"id": claim.user, "family_name": claim.family_name, **CLAIMED})]


def _date(holder: Element | None, path: str) -> str | None:
    return date_of(*(text_in(holder, f"{path}/{part}") for part in ("year", "month", "day")))


READERS: dict[str, tuple[str, Callable[[Element, Claim | None], Fields]]] = {
    "publication": ("publications", _publication),
    "patent": ("patents", _patent),
    "grant": ("grants", _grant),
    "user": ("people", _user),
}
