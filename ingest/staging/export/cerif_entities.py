"""One element of the OpenAIRE CERIF profile for each row. Children come in the order that its schema demands."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from ingest.pipeline.tables import Row
from ingest.sources.formats import cerif_terms as terms
from ingest.sources.formats.xml_input import Element
from ingest.staging.export.cerif_values import as_uri, as_xml, entity_id, fits, period

NAMESPACE = terms.PROFILE + "1.2/"
# Classes that COAR lacks, by the nearest that it has.
NEAREST = {
    "IAO_0000013": "AcademicArticle",
    "EditedBook": "Book",
    "BookSection": "Chapter",
    "Database": "Dataset",
    "Film": "Video",
}
CURRENCIES = {"€": "EUR", "£": "GBP", "US$": "USD"}

Child = Element | None | Iterable[Element | None]


def person(row: Row) -> Element:
    posts = [
        _node("Affiliation", _link("OrgUnit", post["organization"]), **period(post["start"], post["end"]))
        for post in row["posts"]
    ]
    family, _, given = (row["label"] or "").partition(",")
    return _node(
        "Person",
        _name(row if row["family_name"] else {"family_name": family, "given_name": given.strip()}),
        _text("ORCID", (row["orcid"] or "").replace("http:", "https:")),
        _first("ResearcherID", row["researcher_id"]),
        _first("ScopusAuthorID", row["scopus_id"]),
        _addresses(row),
        posts,
        id=row["iri"],
    )


def org_unit(row: Row) -> Element:
    return _node(
        "OrgUnit",
        _text("Acronym", row["abbreviation"]),
        _text("Name", row["name"]),
        _text("RORID", row["ror"]),
        _addresses(row),
        _holding("PartOf", _link("OrgUnit", row["parent"])),
        id=row["iri"],
    )


def journal(row: Row) -> Element:
    codes = (terms.PERIODICAL_TYPES | terms.PUBLICATION_TYPES).get(_class(row), terms.PERIODICAL_TYPES["Journal"])
    return _node(
        "Publication",
        _coar("Publication", codes[0]),
        _text("Title", row["title"]),
        _text("NameAbbreviation", row["abbreviation"]),
        _each("ISSN", row["issn"], medium=terms.PRINT),
        _each("ISSN", row["eissn"], medium=terms.ONLINE),
        _publishers(row),
        id=row["iri"],
    )


def work(row: Row) -> Element:
    if _class(row) in terms.PRODUCT_TYPES:
        return _product(row)
    return _node(
        "Publication",
        _coar("Publication", terms.PUBLICATION_TYPES.get(_class(row), terms.PUBLICATION_TYPES["Document"])[0]),
        _text("Title", row["title"]),
        _holding("PublishedIn", journal(row["venue_row"]) if row["venue_row"] and row["venue_row"]["iri"] else None),
        _text("PublicationDate", row["date"]),
        _text("Volume", row["volume"]),
        _text("Issue", row["issue"]),
        _text("StartPage", row["first_page"]),
        _text("EndPage", row["last_page"]),
        _text("DOI", row["doi"]),
        _text("PMCID", (row["pmcid"] or "").upper()),
        _each("ISBN", row["isbn13"] + row["isbn10"]),
        _each("URL", row["urls"][:1]),
        _credits("Authors", "Author", row["authors"]),
        _credits("Editors", "Editor", row["editors"]),
        _publishers(row),
        _each("Keyword", row["keywords"]),
        _text("Abstract", row["abstract"]),
        id=row["iri"],
    )


def _product(row: Row) -> Element:
    return _node(
        "Product",
        _coar("Product", terms.PRODUCT_TYPES[_class(row)][0]),
        _text("Name", row["title"]),
        _text("DOI", row["doi"]),
        _each("URL", row["urls"][:1]),
        _credits("Creators", "Creator", row["authors"]),
        _publishers(row),
        _text("Description", row["abstract"]),
        _each("Keyword", row["keywords"]),
        _holding("Dates", _dated("Issued", row["date"], None)),
        id=row["iri"],
    )


def patent(row: Row) -> Element:
    return _node(
        "Patent",
        _coar("Patent", terms.PATENT_TYPE),
        _text("Title", row["title"]),
        _text("RegistrationDate", row["filed"]),
        _text("ApprovalDate", row["issued"]),
        _text("PatentNumber", row["number"]),
        _credits("Inventors", "Inventor", _people(row["inventors"])),
        _holding("Holders", *(_holding("Holder", _link("OrgUnit", iri)) for iri in row["assignees"])),
        _text("Abstract", row["abstract"]),
        _each("Keyword", row["keywords"]),
        id=row["iri"],
    )


def funding(row: Row) -> Element:
    """The profile's amounts need a currency code, so one without is left out."""
    number, _, currency = (row["amount"] or "").partition(" ")
    currency = CURRENCIES.get(currency, currency)
    return _node(
        "Funding",
        _term(terms.FUNDING_TYPES, f"{terms.FUNDING_TYPES}#{'Contract' if _class(row) == 'Contract' else 'Grant'}"),
        _text("Name", row["title"]),
        _text("Amount", number, currency=currency) if re.fullmatch("[A-Z]{3}", currency) else None,
        _text("Identifier", row["award_number"], type=terms.AWARD_NUMBER),
        _text("Description", row["abstract"]),
        _each("Keyword", row["keywords"]),
        _holding("Funder", _link("OrgUnit", row["funder"])),
        _dated("Duration", row["start"], row["end"]),
        id=row["iri"],
    )


def project(row: Row) -> Element:
    return _node(
        "Project",
        _text("Title", row["title"]),
        _text("StartDate", row["start"]),
        _text("EndDate", row["end"]),
        _credits("Team", "Member", _people(row["participants"])),
        [_holding("Funded", _holding("As", _link("Funding", iri))) for iri in row["grants"]],
        _each("Keyword", row["keywords"]),
        _text("Abstract", row["description"]),
        id=row["iri"],
    )


def _credits(container: str, role: str, items: list[Row]) -> Element | None:
    """A name card becomes a person without an id."""
    agents = [
        _node("OrgUnit", _text("Name", each["group"]), id=each["id"])
        if each["group"]
        else _node("Person", _name(each), id=each["id"])
        for each in items
        if each["id"] or each["family_name"]
    ]
    return _holding(container, *(_node(role, agent) for agent in agents))


def _people(items: list[Row]) -> list[Row]:
    """For the lists in which the schema allows no organisation."""
    return [each for each in items if not each["group"]]


def _name(row: Row) -> Element | None:
    first_names = " ".join(filter(None, [row["given_name"], row.get("middle_name")]))
    return _holding("PersonName", _text("FamilyNames", row["family_name"]), _text("FirstNames", first_names))


def _addresses(row: Row) -> list[Element | None]:
    given = [("mailto:", email) for email in [row["email"], *row["other_emails"]]]
    given += [(scheme, (row[name] or "").replace(" ", "-")) for scheme, name in (("tel:", "phone"), ("fax:", "fax"))]
    addresses = [scheme + address for scheme, address in given if address] + row["urls"]
    return _each("ElectronicAddress", [as_uri(address) for address in addresses])


def _publishers(row: Row) -> Element | None:
    return _holding("Publishers", _holding("Publisher", _link("OrgUnit", row["publisher"])))


def _class(row: Row) -> str:
    name = re.split("[#/]", row["type"] or "")[-1]
    return NEAREST.get(name, name)


def _coar(entity: str, code: str) -> Element:
    return _term(f"{terms.PROFILE}vocab/COAR_{entity}_Types", terms.COAR + code)


def _term(vocabulary: str, term: str) -> Element:
    element = _element(vocabulary, "Type")
    element.text = term
    return element


def _link(name: str, iri: str | None) -> Element | None:
    return _node(name, id=iri) if iri else None


def _holding(name: str, *children: Element | None) -> Element | None:
    """An element that is left out if it would be empty."""
    return _node(name, *children) if any(child is not None for child in children) else None


def _dated(name: str, start: str | None, end: str | None) -> Element | None:
    return _node(name, **dates) if (dates := period(start, end)) else None


def _first(name: str, texts: list[str]) -> Element | None:
    return _text(name, next((text for text in texts if fits(name, text)), None))


def _each(name: str, texts: list[str], **attributes: str) -> list[Element | None]:
    return [_text(name, text, **attributes) for text in texts]


def _text(name: str, text: str | None, **attributes: str) -> Element | None:
    """Production holds values such as "n/a", which are left out where the schema demands a form."""
    if not (text := as_xml(text or "")) or not fits(name, text):
        return None
    element = _node(name, **attributes)
    element.text = text
    return element


def _node(name: str, /, *children: Child, **attributes: str | None) -> Element:
    element = _element(NAMESPACE, name)
    element.attrib.update(
        {key: entity_id(value) if key == "id" else value for key, value in attributes.items() if value}
    )
    for child in children:
        several: Any = [child] if child is None or etree.iselement(child) else child
        element.extend(each for each in several if each is not None)
    return element


def _element(namespace: str, name: str) -> Element:
    namespaces: Any = {None: namespace}
    return etree.Element(f"{{{namespace}}}{name}", nsmap=namespaces)
