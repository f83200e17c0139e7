"""E-mail addresses, phone numbers and web addresses."""

import re
from urllib.parse import quote

from ingest.values.refusal import Refused


def email(text: str) -> str:
    found = re.fullmatch(r"(?i)(?:mailto:|[^<>@]*<)?([^@\s<>,;:]+@(?:[\w-]+\.)+[\w-]{2,})>?\.?", text)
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
    if not re.fullmatch(r"(?i)(https?|ftp)://[\w.-]+(:\d+)?([/?#].*)?", address):
        raise Refused("is not a web address")
    return re.sub(r'[ <>"{}|\\^`]', lambda unsafe: quote(unsafe[0]), address)
