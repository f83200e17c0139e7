"""The forms that the OpenAIRE CERIF schema demands of values. One value out of form would void its whole record."""

import datetime
import hashlib
import re
from urllib.parse import quote

MAX_ID_LENGTH = 128
FORMS = {
    "ORCID": r"https://orcid\.org/(0000-000(1-[5-9]|2-\d|3-[0-4])|0009-000\d-\d)\d{3}-\d{3}[\dX]",
    "ResearcherID": r"[A-Z]{1,3}-\d{4}-(19|20)\d\d",
    "ScopusAuthorID": r"\d{10,11}",
    "RORID": r"https://ror\.org/0[\da-hjkmnp-tv-z]{6}\d\d",
    "DOI": r"10\.\d{4,}(\.\d+)*/\S+",
    "ISSN": r"\d{4}-\d{3}[\dX]",
    "ISBN": r"978\d{10}|979[1-9]\d{9}|\d{9}[\dX]",
    "Amount": r"-?\d+(\.\d+)?",
    # A URI with a host, one such as mailto: without, or an address that lacks its scheme.
    "ElectronicAddress": r"[A-Za-z][A-Za-z\d+.-]*:(//[^/?#:@]*(:\d{1,5})?([/?#].*)?|(?!//).+)|(?!//)[^:]+",
}
# These are xs:date. A year or a month is left out of them, since a day made up for it would be read as a fact.
WHOLE_DAYS = ("StartDate", "EndDate", "RegistrationDate", "ApprovalDate")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def fits(name: str, text: str) -> bool:
    """Whether the element or attribute of this name may hold the text."""
    if name.endswith("Date"):
        return _is_date(text) and (name not in WHOLE_DAYS or len(text) == len("YYYY-MM-DD"))
    return name not in FORMS or bool(re.fullmatch(FORMS[name], text, re.ASCII))


def period(start: str | None, end: str | None) -> dict[str, str]:
    """The attributes of a link, which take any precision. It may not end before it starts."""
    dates = {name: text for name, text in (("startDate", start), ("endDate", end)) if text and fits(name, text)}
    is_reversed = len(dates) == 2 and dates["startDate"][: len(dates["endDate"])] > dates["endDate"]
    return {} if is_reversed else dates


def entity_id(iri: str) -> str:
    """The IRI itself, if the schema allows it."""
    if len(iri) <= MAX_ID_LENGTH and not _NOT_XML.search(iri):
        return iri
    return "sha256:" + hashlib.sha256(iri.encode()).hexdigest()


def as_uri(text: str) -> str:
    """Escapes what a URI cannot hold, and leaves the escapes that it has."""
    parts = re.sub("%(?![0-9A-Fa-f]{2})", "%25", text).split("#", 1)
    return "#".join(quote(part, safe="%/:?@!$&'()*+,;=") for part in parts)


def as_xml(text: str) -> str:
    return _NOT_XML.sub("", text)


def _is_date(text: str) -> bool:
    try:
        datetime.date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        return False
    return bool(re.fullmatch(r"\d{4}(-\d\d){0,2}", text))
