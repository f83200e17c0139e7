"""The entities of the OpenAIRE CERIF profile, 1.1 and 1.2."""

import re
from collections.abc import Iterator

from ingest.sources.formats.accounts import day_of, known, money, with_subtitle
from ingest.sources.formats.cerif_terms import CLASS_OF, ONLINE, PERIODICAL_TYPES
from ingest.sources.formats.xml_input import Element, text_of
from ingest.sources.formats.xml_trees import text_in, texts_in
from ingest.sources.record import Deleted, Item, Nested, Record, Rejected, Skipped, Value

Fields = dict[str, Value]

ENTITIES = {
    "Person": "people",
    "OrgUnit": "organizations",
    "Project": "projects",
    "Funding": "grants",
    "Publication": "publications",
    "Product": "publications",
    "Patent": "patents",
    "Event": None,
    "Equipment": None,
    "Service": None,
}
OPEN_FUNDING = ("FundingProgramme", "Call", "Tender")  # offers of money, not awards
UNIT_TYPES = {"HigherEducation": "University", "ResearchInstitute": "Institute", "Company": "Company", "SME": "Company"}
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def entity_items(entity: Element, place: str, identifier: str = "") -> Iterator[Item]:
    """The entity, and then those that it nests."""
    kind, own_id = ENTITIES[entity.tag], entity.get("id") or _local_id(identifier)
    if kind is None:
        yield Skipped(place, f"the shapes have no kind for <{entity.tag}>")
    elif not own_id:
        yield Rejected(place, f"<{entity.tag}> has no id")
    elif entity.tag == "Funding" and _term(entity) in OPEN_FUNDING:
        yield Skipped(place, "it is a funding programme or a call, not a grant")
    else:
        entity.set("id", own_id)
        reader = _Reader(place)
        if entity.tag == "Publication" and _class(entity) in PERIODICAL_TYPES:
            kind, fields = "journals", reader.journal(entity)
        else:
            fields = getattr(reader, entity.tag.lower())(entity)
        iri = {"iri": own_id} if own_id.startswith(("http://", "https://")) else {}
        yield Record(kind, _key(entity.tag, own_id), place, fields | iri)
        yield from reader.nested


def deletions(identifier: str, set_name: str, place: str) -> Iterator[Item]:
    own_id = _local_id(identifier)
    hints = f"{own_id.partition('/')[0]} {set_name}".lower().replace("dataset", "product")
    tag = next((tag for hint in hints.split() for tag in ENTITIES if tag.lower() in hint), None)
    if not own_id or not tag:
        yield Rejected(place, "the deleted header does not say what was deleted", own_id or None)
    elif kind := ENTITIES[tag]:
        yield Deleted(kind, _key(tag, own_id), place)
        if tag == "Publication":
            yield Deleted("journals", _key(tag, own_id), place, extra=True)
    else:
        yield Skipped(place, "the source has deleted it")


class _Reader:
    """Gives an entity's fields, and gathers the entities inside it. People inside others stay names."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.nested: list[Record] = []

    def person(self, person: Element) -> Fields:
        for link in person.iterfind("Affiliation"):
            if unit := self._unit(link):
                key = "|".join([_key_of(person), str(unit.get("id") or unit.get("name")), link.get("startDate", "")])
                self._nest("positions", key, {"person": {"id": _key_of(person)}, "organization": unit, **_period(link)})
        return {
            **_name(person),
            **_addresses(person),
            "orcid": text_in(person, "ORCID"),
            "scopus_id": texts_in(person, "ScopusAuthorID"),
            "researcher_id": texts_in(person, "ResearcherID"),
        }

    def orgunit(self, unit: Element) -> Fields:
        identifiers = texts_in(unit, "RORID") + texts_in(unit, "Identifier")
        return {
            "name": _text(unit, "Name") or text_in(unit, "Acronym"),
            "abbreviation": text_in(unit, "Acronym"),
            "ror": next((text for text in identifiers if "ror.org/" in text), None),
            "parent": self._unit(unit.find("PartOf")),
            **_addresses(unit),
            **known({"type": UNIT_TYPES.get(_term(unit))}),
        }

    def project(self, project: Element) -> Fields:
        grants = [self._grant(funding, project) for funding in project.iterfind("Funded/As/Funding[@id]")]
        return {
            "title": _text(project, "Title") or text_in(project, "Acronym"),
            "start": day_of(text_in(project, "StartDate")),
            "end": day_of(text_in(project, "EndDate")),
            "description": _text(project, "Abstract"),
            "keywords": texts_in(project, "Keyword"),
            "participants": _people(project, "Team/PrincipalInvestigator") + _people(project, "Team/Member"),
            "grants": [grant for grant in grants if grant],
        }

    def funding(self, funding: Element) -> Fields:
        amount = funding.find("Amount")
        return {
            "type": "Contract" if _term(funding) == "Contract" else "Grant",
            "title": _text(funding, "Name") or text_in(funding, "Acronym"),
            "award_number": text_in(funding, "Identifier"),
            "amount": None if amount is None else money(text_of(amount), amount.get("currency")),
            "abstract": _text(funding, "Description"),
            "keywords": texts_in(funding, "Keyword"),
            **_period(funding.find("Duration")),
            **known({"funder": self._unit(funding.find(".//Funder"))}),  # its own, or else its programme's
        }

    def publication(self, work: Element) -> Fields:
        holder = next(
            (each for name in ("PublishedIn", "PartOf") for each in work.iterfind(f"{name}/Publication")), None
        )
        return {
            **self._output(work, "Authors/Author", "Abstract"),
            "title": _title(work),
            "editors": _people(work, "Editors/Editor"),
            "date": day_of(text_in(work, "PublicationDate")),
            "venue": None if holder is None else known(_venue(holder)),
            "volume": text_in(work, "Volume"),
            "issue": text_in(work, "Issue"),
            "first_page": text_in(work, "StartPage"),
            "last_page": text_in(work, "EndPage"),
            "pmcid": text_in(work, "PMCID"),
            "isbn": texts_in(work, "ISBN"),
        }

    def product(self, product: Element) -> Fields:
        dates = [
            day_of(each.get("startDate"))
            for name in ("Issued", "Available")
            for each in product.iterfind(f"Dates/{name}")
        ]
        fields = self._output(product, "Creators/Creator", "Description")
        return fields | {"title": _text(product, "Name"), **known({"date": next(filter(None, dates), None)})}

    def journal(self, journal: Element) -> Fields:
        return {**_venue(journal), "publisher": self._unit(journal.find("Publishers/Publisher"))}

    def patent(self, patent: Element) -> Fields:
        return {
            "title": _text(patent, "Title"),
            "number": text_in(patent, "PatentNumber"),
            "filed": day_of(text_in(patent, "RegistrationDate")),
            "issued": day_of(text_in(patent, "ApprovalDate")),
            "inventors": _people(patent, "Inventors/Inventor"),
            "assignees": [unit for link in patent.iterfind("Holders/Holder") if (unit := self._unit(link))],
            "abstract": _text(patent, "Abstract"),
            "keywords": texts_in(patent, "Keyword"),
        }

    def _output(self, work: Element, makers: str, abstract: str) -> Fields:
        return {
            "type": _class(work) or "Document",
            "authors": _people(work, makers),
            "publisher": self._unit(work.find("Publishers/Publisher")),
            "doi": text_in(work, "DOI"),
            "urls": texts_in(work, "URL"),
            "abstract": _text(work, abstract),
            "keywords": texts_in(work, "Keyword"),
        }

    def _unit(self, link: Element | None) -> Nested | None:
        unit = None if link is None else link.find("OrgUnit")
        if unit is None or not unit.get("id"):
            return known({"name": _text(unit, "Name") or text_in(link, "DisplayName")}) or None
        if _text(unit, "Name"):
            self._nest("organizations", _key_of(unit), known(self.orgunit(unit)))
        return {"id": _key_of(unit)}

    def _grant(self, funding: Element, project: Element) -> Nested | None:
        if _term(funding) in OPEN_FUNDING:
            return None
        if _text(funding, "Name"):
            funder = self._unit(next(funding.iterancestors("Funded")).find("By"))
            beside: Fields = {
                "funder": funder,
                "principal_investigators": _people(project, "Team/PrincipalInvestigator"),
            }
            self._nest("grants", _key_of(funding), known(beside | self.funding(funding)))
        return {"id": _key_of(funding)}

    def _nest(self, kind: str, key: str, fields: Fields) -> None:
        self.nested.append(Record(kind, key, self.place, fields, extra=True))


def _people(holder: Element, path: str) -> list[Nested]:
    return [person for link in holder.iterfind(path) if (person := _byline(link))]


def _byline(link: Element) -> Nested:
    person, shown = link.find("Person"), text_in(link, "DisplayName")
    if person is None:
        unit = link.find("OrgUnit")
        return known({"name": shown} if unit is None else {"group": _text(unit, "Name") or shown})
    units = [_text(unit, "Name") or text_in(unit, "Acronym") for unit in link.iterfind("Affiliation/OrgUnit")]
    details = {
        "id": person.get("id") and _key_of(person),
        "orcid": text_in(person, "ORCID"),
        "affiliation": "; ".join(filter(None, units)),
    }
    return known(details | _name(person) | {"name": None if any(_name(person).values()) else shown})


def _name(person: Element) -> dict[str, str | None]:
    return {
        "family_name": text_in(person, "PersonName/FamilyNames"),
        "given_name": text_in(person, "PersonName/FirstNames"),
    }


def _addresses(agent: Element) -> Fields:
    addresses = texts_in(agent, "ElectronicAddress")

    def having(scheme: str) -> list[str]:
        return [each.removeprefix(scheme) for each in addresses if each.startswith(scheme)]

    emails = having("mailto:") + [each for each in addresses if "@" in each and ":" not in each]
    return {
        "email": next(iter(emails), None),
        "other_emails": emails[1:],
        "phone": next(iter(having("tel:")), None),
        "fax": next(iter(having("fax:")), None),
        "urls": [each for each in addresses if each.startswith(("http", "www."))],
    }


def _venue(venue: Element) -> dict[str, str | list[str] | None]:
    online = texts_in(venue, f"ISSN[@medium='{ONLINE}']")
    vivo_type = _class(venue)
    return {
        "type": vivo_type if vivo_type in (*PERIODICAL_TYPES, "Book", "Proceedings") else None,
        "title": _title(venue),
        "abbreviation": _text(venue, "NameAbbreviation"),
        "issn": [issn for issn in texts_in(venue, "ISSN") if issn not in online],
        "eissn": online,
    }


def _title(work: Element) -> str | None:
    return with_subtitle(_text(work, "Title"), _text(work, "Subtitle"))


def _text(holder: Element | None, name: str) -> str | None:
    """Of several languages: one marked as the original, else English, else the first."""
    given = [] if holder is None else [each for each in holder.iterfind(name) if text_of(each)]
    return text_of(min(given, key=lambda e: (e.get("trans") != "o", e.get(_LANGUAGE, "")[:2] != "en"), default=None))


def _period(link: Element | None) -> Fields:
    return {name: None if link is None else day_of(link.get(f"{name}Date")) for name in ("start", "end")}


def _class(work: Element) -> str | None:
    return CLASS_OF.get((text_in(work, "Type") or "").replace("https:", "http:"))


def _term(entity: Element) -> str:
    return (text_in(entity, "Type") or "").rpartition("#")[2]


def _local_id(identifier: str) -> str:
    return identifier.split(":", 2)[-1]


def _key_of(entity: Element) -> str:
    return _key(entity.tag, entity.get("id", ""))


def _key(tag: str, own_id: str) -> str:
    """Systems differ on whether an id begins with its entity's name, even between a header and its record."""
    return f"{tag}s/" + re.sub(rf"(?i)^{tag}s?/", "", own_id)
