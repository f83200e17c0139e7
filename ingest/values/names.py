"""Personal names written as one string."""

import re
from functools import lru_cache
from typing import NamedTuple

FAMILY_THEN_INITIALS = re.compile(r"(?P<family>[^,]*[a-zß-ɏ][^,]*?) (?P<initials>(?:[A-Z]\.?[ -]?){1,3})")
SUFFIX = re.compile(r"\b(?:jr|sr|ii|iii|iv|phd|ph\.d|md|dr|prof)\b", re.IGNORECASE)


class Name(NamedTuple):
    family: str
    given: str = ""
    middle: str = ""
    suffix: str = ""


@lru_cache(maxsize=100_000)
def parse_name(text: str) -> Name:
    """Reads "Family, Given", "Given Family" and "Family GM". In "Family, Given", all given names stay together."""
    if not SUFFIX.search(text):
        if text.count(",") == 1:
            family, given = (part.strip() for part in text.split(","))
            return Name(family, given) if family else Name(given)
        if found := FAMILY_THEN_INITIALS.fullmatch(text):
            return Name(found["family"], found["initials"].strip())
    import nameparser  # slow to load, and most bylines do without it

    name = nameparser.parse(text)
    if not name.family:
        return Name(name.given or text, suffix=name.suffix)
    return Name(name.family, name.given, name.middle, name.suffix)
