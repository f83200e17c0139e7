"""What the OpenAIRE CERIF profile 1.2 demands of the elements that the export writes, stated apart from the export."""

import re

from lxml import etree

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
AGENT = "(Person|OrgUnit)"
# The children that each element may have, in order.
CHILDREN = {
    "OAI-PMH": "responseDate request (ListRecords|error)",
    "ListRecords": "record+",
    "record": "header metadata",
    "header": "identifier datestamp setSpec*",
    "metadata": "(Person|OrgUnit|Publication|Product|Patent|Funding|Project)",
    "Person": "PersonName? ORCID? ResearcherID? ScopusAuthorID? ElectronicAddress* Affiliation*",
    "PersonName": "FamilyNames? FirstNames?",
    "OrgUnit": "Acronym? Name* RORID? ElectronicAddress* PartOf*",
    "Publication": "Type Title* NameAbbreviation* PublishedIn? PublicationDate? Volume? Issue? StartPage? EndPage? "
    "DOI? PMCID? ISSN* ISBN* URL? Authors? Editors? Publishers? Keyword* Abstract*",
    "Product": "Type Name* DOI? URL? Creators? Publishers? Description* Keyword* Dates?",
    "Patent": "Type Title* RegistrationDate? ApprovalDate? PatentNumber? Inventors? Holders? Abstract* Keyword*",
    "Funding": "(Type Name* Amount? Identifier* Description* Keyword* Funder* Duration?)?",
    "Project": "Title* StartDate? EndDate? Team? Funded* Keyword* Abstract*",
    "Affiliation": "OrgUnit",
    "PartOf": "OrgUnit",
    "PublishedIn": "Publication",
    "Dates": "Issued?",
    "Team": "Member*",
    "Member": "Person",
    "Inventor": "Person",
    "Funded": "As?",
    "As": "Funding",
    **{f"{role}s": f"{role}*" for role in ("Author", "Editor", "Creator", "Publisher", "Holder", "Inventor")},
    **dict.fromkeys(("Author", "Editor", "Creator", "Publisher", "Holder", "Funder"), AGENT),
}
REQUIRED = {
    **dict.fromkeys(("Title", "Name", "NameAbbreviation", "Abstract", "Description", "Keyword"), LANG),
    "Amount": "currency",
    "Identifier": "type",
}
# The types of XML Schema that each element's text or each attribute may have.
TYPES = {
    **dict.fromkeys(("StartDate", "EndDate", "RegistrationDate", "ApprovalDate"), ("date",)),
    **dict.fromkeys(("PublicationDate", "startDate", "endDate"), ("gYear", "gYearMonth", "date")),
    **dict.fromkeys(("ElectronicAddress", "identifier", "request", "type"), ("anyURI",)),
    "Amount": ("float",),
    LANG: ("language",),
}
TYPED = etree.XMLSchema(
    etree.XML(
        '<schema xmlns="http://www.w3.org/2001/XMLSchema">'
        + "".join(f'<element name="{name}" type="{name}"/>' for name in set().union(*TYPES.values()))
        + "</schema>"
    )
)


def name_of(element):
    return etree.QName(element).localname


def has_type(text, name):
    element = etree.Element(name)
    element.text = text
    return TYPED.validate(element)


def breaches(root):
    records = [(name_of(entity), entity.get("id")) for entity in root.iterfind(".//{*}metadata/*")]
    if len({key for _, key in records}) < len(records):
        yield "two records have one id"
    records = set(records)
    for element in root.iter("{*}*"):
        name, children = name_of(element), "".join(f"<{name_of(child)}>" for child in element)
        if not re.fullmatch(re.sub(r"\w+", r"(<\g<0>>)", CHILDREN.get(name, "")).replace(" ", ""), children):
            yield f"{name} holds {children}"
        if name in REQUIRED and not element.get(REQUIRED[name]):
            yield f"{name} lacks {REQUIRED[name]}"
        for part, text in [(name, element.text), *element.attrib.items()]:
            if part in TYPES and not any(has_type(text, each) for each in TYPES[part]):
                yield f"{part} is {text}"
        if (key := element.get("id")) and (len(key) > 128 or (name, key) not in records):
            yield f"{name} has the id {key}"
