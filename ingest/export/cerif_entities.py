"""One element of the OpenAIRE CERIF profile for each row. Children come in the order that its schema demands."""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from ingest.sources.formats import cerif_terms as terms
from ingest.sources.formats.xml_input import Element
from ingest.tables import Row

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
# Production holds values such as "n/a". In an element or attribute with a set form, one would void the whole record.
FORMS = {
    "ORCID": r"https://orcid\.org/(\d{4}-){3}\d{3}[\dX]",
    "ResearcherID": r"[A-Z]{1,3}-\d{4}-(19|20)\d\d",
    "ScopusAuthorID": r"\d{10,11}",
    "RORID": r"https://ror\.org/0\w{8}",
    "DOI": r"10\.\d{4,}(\.\d+)*/\S+",
    "ISSN": r"\d{4}-\d{3}[\dX]",
    "ISBN": r"(97[89])?\d{9}[\dX]",
    "Amount": r"-?\d+(\.\d+)?",
    "Date": r"\d{4}(-\d\d){0,2}",
}

Child = Element | None | Iterable[Element | None]


def person(row: Row) -> Element:
    posts = [
        _node("Affiliation", _link("OrgUnit", post["organization"]), startDate=post["start"], endDate=post["end"])
        for post in row["posts"]
    ]
    family, _, given = (row["label"] or "").partition(",")
    return _node(
        "Person",
        _name(row if row["family_name"] else {"family_name": family, "given_name": given.strip()}),
        _text("ORCID", (row["orcid"] or "").replace("http:", "https:")),
        _each("ResearcherID", row["researcher_id"][:1]),
        _each("ScopusAuthorID", row["scopus_id"][:1]),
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
        _node("Dates", _node("Issued", startDate=row["date"])) if row["date"] else None,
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
        _credits("Inventors", "Inventor", row["inventors"]),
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
        _node("Duration", startDate=row["start"], endDate=row["end"]) if row["start"] or row["end"] else None,
        id=row["iri"],
    )


def project(row: Row) -> Element:
    return _node(
        "Project",
        _text("Title", row["title"]),
        _text("StartDate", row["start"]),
        _text("EndDate", row["end"]),
        _credits("Team", "Member", [each for each in row["participants"] if not each["group"]]),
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


def _name(row: Row) -> Element | None:
    first_names = " ".join(filter(None, [row["given_name"], row.get("middle_name")]))
    return _holding("PersonName", _text("FamilyNames", row["family_name"]), _text("FirstNames", first_names))


def _addresses(row: Row) -> list[Element | None]:
    given = [("mailto:", email) for email in [row["email"], *row["other_emails"]]]
    given += [(scheme, (row[name] or "").replace(" ", "-")) for scheme, name in (("tel:", "phone"), ("fax:", "fax"))]
    return _each("ElectronicAddress", [scheme + address for scheme, address in given if address] + row["urls"])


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


def _each(name: str, texts: list[str], **attributes: str) -> list[Element | None]:
    return [_text(name, text, **attributes) for text in texts]


def _text(name: str, text: str | None, **attributes: str) -> Element | None:
    if not _fits(name, text):
        return None
    element = _node(name, **attributes)
    element.text = text
    return element


def _fits(name: str, text: str | None) -> bool:
    form = FORMS.get("Date" if name.endswith("Date") else name)
    return bool(text and (not form or re.fullmatch(form, text)))


def _node(name: str, /, *children: Child, **attributes: str | None) -> Element:
    element = _element(NAMESPACE, name)
    element.attrib.update({key: value for key, value in attributes.items() if value and _fits(key, value)})
    for child in children:
        several: Any = [child] if child is None or etree.iselement(child) else child
        element.extend(each for each in several if each is not None)
    return element


def _element(namespace: str, name: str) -> Element:
    namespaces: Any = {None: namespace}
    return etree.Element(f"{{{namespace}}}{name}", nsmap=namespaces)
