"""Personal names written as one string."""

import re
from typing import NamedTuple

FAMILY_THEN_INITIALS = re.compile(
    r"(?P<family>[^,]*[^\W\d_]{2}[^,]*?) (?P<initials>(?:[A-ZÀ-Þ]\.?[ -]?){1,3}?)(?: (?P<suffix>Jr\.?|Sr\.?|2nd|3rd))?"
)
GIVEN_THEN_FAMILY = re.compile(r"(?P<given>[^\s,()\"]+)(?: (?P<middle>\w\.?))? (?P<family>[^\s,()\"]+)")
AFFIX = re.compile(r"\b(?:jr|sr|ii|iii|iv|phd|ph\.d|md|dr|prof|professor|mr|mrs|ms|miss|sir)\b", re.IGNORECASE)
HAN_OR_HANGUL = re.compile(r"[\u4e00-\u9fff]{2,3}|[\uac00-\ud7a3]{2,3}")


class Name(NamedTuple):
    family: str
    given: str = ""
    middle: str = ""
    suffix: str = ""


def parse_name(text: str) -> Name:
    """Reads "Family, Given", "Given Family" and "Family GM". In "Family, Given", all given names stay together."""
    plain = not AFFIX.search(text)
    if plain and text.count(",") == 1:
        family, _, given = text.partition(",")
        return Name(family.strip(), given.strip()) if family.strip() else Name(given.strip())
    if (found := FAMILY_THEN_INITIALS.fullmatch(text)) and _are_initials(found["initials"], found["family"]):
        return Name(found["family"], found["initials"].strip(), suffix=found["suffix"] or "")
    if plain and (found := GIVEN_THEN_FAMILY.fullmatch(text)):
        return Name(found["family"], found["given"], found["middle"] or "")
    if HAN_OR_HANGUL.fullmatch(text):
        return Name(text[0], text[1:])
    import nameparser  # slow to load, and most bylines do without it

    name = nameparser.parse(text)
    if not name.family:
        return Name(name.given or text, suffix=name.suffix)
    return Name(name.family, name.given, name.middle, name.suffix)


def _are_initials(letters: str, family: str) -> bool:
    """They are in "Smith MD" and "SMITH J", but not in "John Smith MD" or "WEI LI"."""
    if AFFIX.search(family) or (" " in family and AFFIX.fullmatch(letters.strip(". "))):
        return False
    return not family.isupper() or not (re.search("[A-Z]{2}", letters) and re.search("[AEIOUY]", letters))
