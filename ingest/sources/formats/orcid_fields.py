"""The fields of ORCID's people and activities."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from anyascii import anyascii

from ingest.sources.formats.accounts import date_of, known, money, with_subtitle
from ingest.sources.formats.json_input import Object, at, objects_at, text_at
from ingest.sources.formats.work_types import GENERAL, work_type
from ingest.sources.formats.works import doi_of_all_versions, plain
from ingest.sources.record import CLAIMED, Nested, Value

Fields = dict[str, Value]

# Those of ORCID's types that the catalogues' words do not cover.
WORK_TYPES = {
    "dictionary-entry": "BookSection",
    "encyclopedia-entry": "BookSection",
    "conference-presentation": "Speech",
    "lecture-speech": "Speech",
    "public-speech": "Speech",
    "dissertation-thesis": "Thesis",
    "magazine-article": "Article",
    "newsletter-article": "Article",
    "newspaper-article": "Article",
    "website": "Webpage",
    "online-resource": "Webpage",
    "translation": "Translation",
    "technical-standard": "Standard",
    "standards-and-policy": "Standard",
    "musical-composition": "Score",
    "cartographic-material": "Map",
}
PERSON_IDS = {"scopus author id": "scopus_id", "researcherid": "researcher_id"}


def value_at(holder: Any, *keys: str) -> str | None:
    """ORCID wraps most text as {"value": ...}, but not all."""
    return text_at(holder, *keys) or text_at(holder, *keys, "value")


def is_public(item: Any) -> bool:
    """A member's token also shows what is "limited" to trusted parties."""
    return (text_at(item, "visibility") or "public").lower() == "public"


def person_fields(person: Object) -> Fields:
    def public(section: str, item: str) -> list[Object]:
        return [each for each in objects_at(person, section, item) if is_public(each)]

    def texts(items: list[Object], key: str) -> list[str]:
        return [text for each in items if (text := value_at(each, key))]

    given, family = value_at(person, "name", "given-names"), value_at(person, "name", "family-name")
    emails = texts(sorted(public("emails", "email"), key=lambda e: at(e, "primary") not in (True, "true")), "email")
    ids = public("external-identifiers", "external-identifier")
    return {
        "given_name": given if family else None,
        "family_name": family or given,
        "overview": value_at(person, "biography", "content") if is_public(at(person, "biography")) else None,
        "email": emails[0] if emails else None,
        "other_emails": emails[1:],
        "urls": texts(public("researcher-urls", "researcher-url"), "url"),
        "keywords": texts(public("keywords", "keyword"), "content"),
        **{
            field: texts([each for each in ids if _word(each, "external-id-type") == name], "external-id-value")
            for name, field in PERSON_IDS.items()
        },
    }


def _work(work: Object, claimant: Nested) -> Fields:
    """A summary lacks the contributors and the abstract, so what is missing is unknown."""
    own, containing = _identifiers(work, "self"), _identifiers(work, "part-of")
    vivo_type = WORK_TYPES.get(_word(work, "type")) or work_type(_word(work, "type")) or GENERAL
    venue = {"title": value_at(work, "journal-title"), "issn": containing.get("issn") or own.get("issn")}
    editors = _contributors(work, editors=True)
    edited = vivo_type == "EditedBook" or any(_is_claimant(editor, claimant) for editor in editors)
    authors = _contributors(work, editors=False)
    fields: Fields = {
        "type": vivo_type,
        "title": plain(with_subtitle(value_at(work, "title", "title"), value_at(work, "title", "subtitle"))),
        "date": _date(work, "publication-date"),
        "venue": known(venue) if venue["title"] else None,
        "doi": doi_of_all_versions(own.get("doi"), _identifiers(work, "version-of").get("doi")),
        "pmid": own.get("pmid"),
        "pmcid": own.get("pmc"),
        "isbn": own.get("isbn") if vivo_type != "Chapter" else None,
        "abstract": plain(value_at(work, "short-description")),
        "urls": None if "doi.org/" in (url := value_at(work, "url") or "") else url,
        "authors": _with_claim(authors, claimant, surely=not edited),
        "editors": _with_claim(editors, claimant, surely=True) if edited else editors,
    }
    return known(fields)


def _patent(work: Object, claimant: Nested) -> Fields:
    fields = _work(work, claimant)
    own: Fields = {"inventors": fields.get("authors"), "number": _identifiers(work, "self").get("pat")}
    return known(own | {name: fields.get(name) for name in ("title", "date", "abstract")})


def _contributors(activity: Object, editors: bool) -> list[Nested]:
    """Their e-mail addresses are always private."""
    people = [
        known({"name": value_at(each, "credit-name"), "orcid": value_at(each, "contributor-orcid", "path")})
        for each in objects_at(activity, "contributors", "contributor")
        if (_word(at(each, "contributor-attributes"), "contributor-role") == "editor") == editors
    ]
    # ORCID lists a contributor once for each role, in a row.
    return [person for n, person in enumerate(people) if person and person not in people[n - 1 : n]]


def _with_claim(people: list[Nested], claimant: Nested, surely: bool) -> list[Nested]:
    """An editor of a book is one of its authors only if they are named there too."""
    is_among = surely or any(_is_claimant(person, claimant) for person in people)
    return [*people, {**claimant, **CLAIMED}] if claimant and is_among else people


def _is_claimant(person: Nested, claimant: Nested) -> bool:
    if person.get("orcid"):
        return person["orcid"] == claimant.get("orcid")
    family = _words(claimant.get("family_name")) or _words(claimant.get("name"))[-1:]
    given = _words(claimant.get("given_name")) or _words(claimant.get("name"))[:-1]
    words = _words(person.get("name"))
    initials = {word[0] for word in words if word not in family}
    return bool(family) and set(family) <= set(words) and (not given or not initials or given[0][0] in initials)


def _words(name: object) -> list[str]:
    letters = anyascii(name).lower() if isinstance(name, str) else ""
    return "".join(letter if letter.isalpha() else " " for letter in letters).split()


def _funding(funding: Object, claimant: Nested) -> Fields:
    roles = {
        _word(at(each, "contributor-attributes"), "contributor-role")
        for each in objects_at(funding, "contributors", "contributor")
        if value_at(each, "contributor-orcid", "path") == claimant.get("orcid", "")
    }
    role = (
        "principal_investigators" if "lead" in roles else "co_investigators" if "co-lead" in roles else "investigators"
    )
    fields: Fields = {
        "type": "Contract" if _word(funding, "type") == "contract" else "Grant",
        "title": plain(value_at(funding, "title", "title")),
        "funder": _organization(funding),
        "award_number": _identifiers(funding, "self").get("grant-number"),
        "amount": money(value_at(funding, "amount"), text_at(funding, "amount", "currency-code")),
        "abstract": plain(value_at(funding, "short-description")),
        role: [claimant] if claimant else None,
    }
    return known(fields) | _period(funding)


def _role(vivo_type: str | None, affiliation: Object, claimant: Nested) -> Fields:
    fields = _affiliation(affiliation, claimant) | {"title": value_at(affiliation, "role-title")}
    return fields | known({"type": vivo_type})


def _education(affiliation: Object, claimant: Nested) -> Fields:
    """The degree is free text here, which VIVO keeps as a note."""
    details = {"note": value_at(affiliation, "role-title"), "department": value_at(affiliation, "department-name")}
    return _affiliation(affiliation, claimant) | details


def _distinction(affiliation: Object, claimant: Nested) -> Fields:
    name = value_at(affiliation, "role-title") or value_at(affiliation, "department-name")
    return {
        "person": claimant,
        "award": known({"name": name}),
        "organization": _organization(affiliation),
        "date": _date(affiliation, "start-date") or _date(affiliation, "end-date"),
    }


def _affiliation(affiliation: Object, claimant: Nested) -> Fields:
    return {"person": claimant, "organization": _organization(affiliation), **_period(affiliation)}


def _period(activity: Object) -> Fields:
    return {"start": _date(activity, "start-date"), "end": _date(activity, "end-date")}


def _organization(activity: Object) -> Nested:
    registered = at(activity, "organization", "disambiguated-organization")
    is_ror = _word(registered, "disambiguation-source") == "ror"
    ror = value_at(registered, "disambiguated-organization-identifier") if is_ror else None
    return known({"name": value_at(activity, "organization", "name"), "ror": ror})


def _identifiers(activity: Object, relationship: str) -> dict[str, str | None]:
    return {
        _word(each, "external-id-type"): value_at(each, "external-id-normalized") or value_at(each, "external-id-value")
        for each in reversed(objects_at(activity, "external-ids", "external-id"))
        if (_word(each, "external-id-relationship") or "self") == relationship
    }


def _date(activity: Object, key: str) -> str | None:
    return date_of(*(value_at(activity, key, part) for part in ("year", "month", "day")))


def _word(holder: Any, key: str) -> str:
    """A term of ORCID's own, which version 2 spelled in capitals."""
    return (value_at(holder, key) or "").lower().replace("_", "-")


class Activity(NamedTuple):
    kind: str
    fields: Callable[[Object, Nested], Fields]


ACTIVITIES = {
    "work": Activity("publications", _work),
    "funding": Activity("grants", _funding),
    "employment": Activity("positions", partial(_role, None)),
    "invited-position": Activity("positions", partial(_role, None)),
    "education": Activity("education", _education),
    "qualification": Activity("education", _education),
    "distinction": Activity("awards", _distinction),
    "membership": Activity("memberships", partial(_role, "MemberRole")),
    "service": Activity("memberships", partial(_role, "Service Provider Role")),
}


def activity_of(name: str, activity: Object) -> Activity | None:
    return Activity("patents", _patent) if _word(activity, "type") == "patent" else ACTIVITIES.get(name)
