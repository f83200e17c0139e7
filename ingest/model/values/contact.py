"""E-mail addresses, phone numbers and web addresses."""

import re
from urllib.parse import quote

from ingest.model.values.refusal import Refused

HOST_PART = r"[\w\u0900-\u109f-]"  # \w lacks the vowel signs of the scripts from Devanagari to Burmese


def email(text: str) -> str:
    found = re.fullmatch(rf"(?i)(?:mailto:|[^<>@]*<)?([^@\s<>,;:]+@(?:{HOST_PART}+\.)+{HOST_PART}{{2,}})>?\.?", text)
    if not found:
        raise Refused("is not an e-mail address")
    return found[1]


def phone(text: str) -> str:
    """VIVO shows phone numbers as typed, so the spelling stays."""
    if not any(character.isdigit() for character in text) or re.fullmatch(r"\d[.,]\d+E\+\d+", text):
        raise Refused("is not a phone number")
    return text


def url(text: str) -> str:
    address = "https://" + text if text.lower().startswith("www.") else text
    if not re.fullmatch(rf"(?i)https?://(?:{HOST_PART}|\.)+(:\d+)?([/?#].*)?", address):
        raise Refused("is not a web address that begins with http or https")
    return re.sub(r'[ <>"{}|\\^`]', lambda unsafe: quote(unsafe[0]), address)
