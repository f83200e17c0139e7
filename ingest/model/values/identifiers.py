"""Identifiers, each in the spelling that VIVO's own forms store."""

import re
from urllib.parse import unquote

from stdnum import isbn as stdnum_isbn
from stdnum import issn as stdnum_issn
from stdnum.iso7064 import mod_11_2, mod_97_10

from ingest.model.values.refusal import Refused

DOI = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?(doi\.org/)|doi:? ?)?(10\.\d{4,9}(?:\.\d+)*/\S+)")
ORCID = re.compile(r"(?:(?:https?://)?(?:www\.)?orcid\.org/)?(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dx])/?")
ROR = re.compile(r"(?:(?:https?://)?ror\.org/)?(0[0-9a-hjkmnp-tv-z]{6})(\d\d)/?")
BASE_32 = "0123456789abcdefghjkmnpqrstvwxyz"


def _matched(pattern: str | re.Pattern[str], text: str, what: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text.lower()):
        return found
    raise Refused(f"is not {what}")


def doi(text: str) -> str:
    resolver, name = _matched(DOI, text, "a DOI").groups()
    return unquote(name) if resolver else name


def pmid(text: str) -> str:
    return _matched(r"(?:pmid:? ?|https?://\S*pubmed\S*/)?0*([1-9]\d{0,8})/?", text, "a PubMed id")[1]


def pmcid(text: str) -> str:
    return "PMC" + _matched(r"(?:https?://\S*/)?(?:pmc)?(\d+)(?:\.\d+)?/?", text, "a PubMed Central id")[1]


def orcid(text: str) -> str:
    blocks = [block.upper() for block in _matched(ORCID, text, "an ORCID iD").groups()]
    if not mod_11_2.is_valid("".join(blocks)):
        raise Refused("is not an ORCID iD: its check digit is wrong")
    return "http://orcid.org/" + "-".join(blocks)


def ror(text: str) -> str:
    body, check = _matched(ROR, text, "a ROR id").groups()
    number = sum(BASE_32.index(digit) * 32**place for place, digit in enumerate(reversed(body)))
    if mod_97_10.calc_check_digits(str(number)) != check:
        raise Refused("is not a ROR id: its check digits are wrong")
    return f"https://ror.org/{body}{check}"


def issn(text: str) -> str:
    number = "-".join(_matched(r"(?:e?-?issn:? ?)?(\d{4})[-–‐ ]?(\d{3}[\dx])", text, "an ISSN").groups()).upper()
    if not stdnum_issn.is_valid(number):
        raise Refused("is not an ISSN: its check digit is wrong")
    return number


def isbn(text: str) -> str:
    number = re.sub(r"(?i)^isbn(-1[03])?:?", "", text)
    if not stdnum_isbn.is_valid(number):
        raise Refused("is not an ISBN")
    return str(stdnum_isbn.compact(number))
