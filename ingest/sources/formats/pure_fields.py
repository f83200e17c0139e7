"""The fields of Pure's items. Where a key has two names, the second is the older web service's."""

from typing import Any

from ingest.sources.formats.accounts import date_of, day_of, known, money, with_subtitle
from ingest.sources.formats.json_input import Object, at, list_at, objects_at, text_at, texts_at
from ingest.sources.formats.works import plain
from ingest.sources.record import Nested, Value

Fields = dict[str, Value]

# By the last two steps of the type's URI, or else by the first of them.
OUTPUT_TYPES = {
    "contributiontojournal": "AcademicArticle",
    "contributiontojournal/editorial": "EditorialArticle",
    "contributiontojournal/systematicreview": "Review",
    "contributiontojournal/scientific": "Review",
    "contributiontojournal/book": "Review",
    "contributiontojournal/comment": "Comment",
    "contributiontojournal/conferencearticle": "ConferencePaper",
    "contributiontojournal/abstract": "Abstract",
    "contributiontobookanthology": "Chapter",
    "contributiontobookanthology/conference": "ConferencePaper",
    "contributiontoconference": "ConferencePaper",
    "contributiontoconference/poster": "ConferencePoster",
    "contributiontoconference/abstract": "Abstract",
    "contributiontoperiodical": "Article",
    "bookanthology": "Book",
    "bookanthology/anthology": "EditedBook",
    "bookanthology/commissioned": "Report",
    "workingpaper": "WorkingPaper",
    "thesis": "Thesis",
    "memorandum": "Report",
    "nontextual/database": "Dataset",
    "nontextual/web": "Webpage",
}
STATUSES = {
    "published": "published",
    "epub": "published",
    "inpress": "inPress",
    "submitted": "submitted",
    "inprep": "draft",
    "unpublished": "unpublished",
}
UNIT_TYPES = {
    "university": "University",
    "college": "College",
    "faculty": "College",
    "school": "School",
    "department": "AcademicDepartment",
    "division": "Division",
    "institute": "Institute",
    "centre": "Center",
    "center": "Center",
}


def text_of(value: Any) -> str | None:
    return plain(_html_of(value))


def _html_of(value: Any) -> str | None:
    """Pure gives text bare, wrapped, or in several languages, of which English is taken if it is there."""
    if isinstance(value, list):
        value = {text_at(each, "locale") or str(n): each for n, each in enumerate(value)}
    if not isinstance(value, dict):
        return text_at(value)
    if wrapper := next((key for key in ("value", "text", "term") if key in value), None):
        return _html_of(value[wrapper])
    locales = [key for key in value if key.isdigit() or key[2:3] == "_"]
    texts = (_html_of(value[key]) for key in sorted(locales, key=lambda key: (not key.startswith("en"), key)))
    return next(filter(None, texts), None)


def is_public(item: Object) -> bool:
    return text_at(item, "visibility", "key") in (None, "FREE") and at(item, "confidential") is not True


def uuid_of(reference: Any) -> str | None:
    return text_at(reference, "uuid")


def output(item: Object) -> Fields:
    steps = (text_at(item, "type", "uri") or "").split("/")[-2:]
    status = _current_status(item)
    dois = [doi for version in objects_at(item, "electronicVersions") if (doi := text_at(version, "doi"))]
    return {
        "type": OUTPUT_TYPES.get("/".join(steps)) or OUTPUT_TYPES.get(steps[0], "Document"),
        "title": _title(item),
        "authors": [person for person, role in _contributors(item) if "editor" not in role],
        "editors": [person for person, role in _contributors(item) if "editor" in role],
        "date": _date(at(status, "publicationDate")),
        "status": STATUSES.get(_term(status, "publicationStatus")),
        "venue": _venue(item),
        "publisher": known({"name": text_of(at(item, "publisher", "name"))}),
        "place": text_at(item, "placeOfPublication"),
        "volume": text_at(item, "volume"),
        "issue": text_at(item, "journalNumber"),
        "pages": text_at(item, "pages") or text_at(item, "articleNumber"),
        "doi": dois[0] if dois else None,
        "pmid": next(iter(_identifiers(item, "pubmed")), None),
        "isbn": _texts(item, "printISBNs", "electronicISBNs", "isbns") if steps[0] == "bookanthology" else [],
        "abstract": text_of(at(item, "abstract")),
        "keywords": _keywords(item),
    }


def dataset(item: Object) -> Fields:
    return {
        "type": "Dataset",
        "title": _title(item),
        "authors": [person for person, _ in _contributors(item)],
        "date": _date(at(item, "publicationAvailableDate")),
        "doi": text_at(item, "doi", "doi") or text_at(item, "doi"),
        "abstract": _description(item),
    }


def patent(item: Object) -> Fields:
    return {
        "title": _title(item),
        "inventors": [person for person, _ in _contributors(item)],
        "number": text_at(item, "patentNumber"),
        "filed": day_of(text_at(item, "priorityDate")),
        "date": _date(at(_current_status(item), "publicationDate")),
        "abstract": text_of(at(item, "abstract")),
    }


def person(item: Object) -> Fields:
    posts = _objects(item, "staffOrganizationAssociations", "staffOrganisationAssociations")
    as_of = day_of(text_at(item, "modifiedDate") or text_at(item, "info", "modifiedDate")) or "9999"
    current = [post for post in posts if is_public(post) and (text_at(post, "period", "endDate") or "9999") >= as_of]
    current.sort(key=lambda post: True not in (at(post, "primaryAssociation"), at(post, "isPrimaryAssociation")))
    emails = [text for post in current for email in objects_at(post, "emails") if (text := text_of(email))]
    return {
        **_name(item),
        "orcid": text_at(item, "orcid"),
        "email": emails[0] if emails else None,
        "scopus_id": _identifiers(item, "scopusauthor"),
        "researcher_id": _identifiers(item, "researcher"),
        "overview": _overview(item),
        "keywords": _keywords(item),
    }


def position(post: Object, holder: str, unit: str | None) -> Fields:
    return {
        "person": {"id": holder},
        "organization": known({"id": unit}),
        "title": text_of(at(post, "jobTitle")) or text_of(at(post, "jobDescription")),
        **_period(at(post, "period")),
    }


def organization(item: Object) -> Fields:
    parents = [uuid for parent in objects_at(item, "parents") if (uuid := uuid_of(parent))]
    short = [each for each in objects_at(item, "nameVariants") if _term(each, "type") == "shortname"]
    return {
        "name": text_of(at(item, "name")),
        "abbreviation": text_of(at(short[0], "value")) if short else None,
        "parent": {"id": parents[0]} if parents else None,
        "overview": _overview(item),
        "urls": [url for address in objects_at(item, "webAddresses") if (url := text_of(address))],
        **known({"type": UNIT_TYPES.get((text_of(at(item, "type")) or "").lower())}),
        **known({"ror": next(iter(_identifiers(item, "ror_id")), None)}),
    }


def project(item: Object) -> Fields:
    return {
        "title": _title(item),
        "description": _description(item),
        "participants": [person for person, _ in _contributors(item)],
        "keywords": _keywords(item),
        **_period(at(item, "period")),
    }


def award(item: Object) -> Fields:
    holders = _contributors(item)
    fundings = [each for each in objects_at(item, "fundings") if is_public(each)]
    funder = at(fundings[0], "funder") if fundings else None
    name = text_of(at(funder, "name"))
    return {
        "title": _title(item),
        "funder": {"name": name} if name else known({"id": uuid_of(funder)}),
        "abstract": _description(item),
        "principal_investigators": [person for person, role in holders if role == "pi"],
        "co_investigators": [person for person, role in holders if role == "copi"],
        "investigators": [person for person, role in holders if role not in ("pi", "copi")],
        **known({"amount": _amount(fundings[0]) if len(objects_at(item, "fundings")) == len(fundings) == 1 else None}),
        **_period(at(item, "actualPeriod") or at(item, "expectedPeriod")),
    }


def prize(item: Object) -> Fields:
    return {
        "award": known({"name": _title(item)}),
        "date": _date(at(item, "awardDate")),
        "description": _description(item),
    }


def _contributors(item: Object) -> list[tuple[Nested, str]]:
    """Each with the role. A link to a Pure profile is that person's own claim."""
    lists = ("contributors", "personAssociations", "persons", "participants", "awardHolders", "awardholders")
    found: list[tuple[Nested, str]] = []
    for each in _objects(item, *lists):
        details = {
            **_name(each),
            "id": uuid_of(at(each, "person")),
            "group": text_of(at(each, "authorCollaboration", "name")),
            "corresponding": "true" if at(each, "correspondingAuthor") is True else None,
        }
        if known(details) and True not in (at(each, "hidden"), at(each, "associationHidden"), at(each, "isHidden")):
            found.append((known(details), _term(each, "role") or _term(each, "personRole")))
    return found


def _venue(item: Object) -> Nested | None:
    journal = at(item, "journalAssociation")
    if title := text_of(at(journal, "title")) or text_at(journal, "title", "title"):
        return {"title": title, "issn": text_at(journal, "issn", "issn") or text_of(at(journal, "issn"))}
    host = text_of(at(item, "hostPublicationTitle"))
    return {"title": host, "type": "Book"} if host else None


def _current_status(item: Object) -> Object | None:
    statuses = objects_at(item, "publicationStatuses")
    return next((each for each in statuses if at(each, "current") is True), statuses[-1] if statuses else None)


def _keywords(item: Object) -> list[str]:
    """Only the free ones. The rest are Pure's own classifications."""
    lists = []
    for group in objects_at(item, "keywordGroups"):
        lists += objects_at(group, "keywords")
        lists += [
            each for holder in objects_at(group, "keywordContainers") for each in objects_at(holder, "freeKeywords")
        ]
    return [word for each in lists for word in texts_at(each, "freeKeywords")]


def _identifiers(item: Object, source: str) -> list[str]:
    ids = _objects(item, "identifiers", "ids") + objects_at(item, "info", "additionalExternalIds")
    own = [each for each in ids if source in (_term(each, "type"), (text_at(each, "idSource") or "").lower())]
    return [text for each in own if (text := text_at(each, "id") or text_of(at(each, "value")))]


def _description(item: Object) -> str | None:
    return plain(_overview(item))


def _overview(item: Object) -> str | None:
    """It keeps its formatting."""
    parts = list_at(item, "description") + _objects(item, "descriptions", "profileInformation", "profileInformations")
    return next((text for text in map(_html_of, parts) if plain(text)), None)


def _amount(funding: Object) -> str | None:
    return money(text_at(funding, "awardedAmount", "value"), text_at(funding, "awardedAmount", "currency"))


def _title(item: Object) -> str | None:
    return with_subtitle(text_of(at(item, "title")), text_of(at(item, "subTitle")))


def _name(item: Object) -> dict[str, str | None]:
    return {"family_name": text_at(item, "name", "lastName"), "given_name": text_at(item, "name", "firstName")}


def _period(period: Any) -> Fields:
    return {"start": day_of(text_at(period, "startDate")), "end": day_of(text_at(period, "endDate"))}


def _date(date: Any) -> str | None:
    return date_of(*(text_at(date, part) for part in ("year", "month", "day")))


def _term(holder: Any, key: str) -> str:
    """The last step of a classification's URI."""
    return (text_at(holder, key, "uri") or "").rpartition("/")[2]


def _objects(item: Object, *keys: str) -> list[Object]:
    return [each for key in keys for each in objects_at(item, key)]


def _texts(item: Object, *keys: str) -> list[str]:
    return [each for key in keys for each in texts_at(item, key)]
