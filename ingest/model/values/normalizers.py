"""Respellings that a site asks for by field. Each leaves alone what it does not recognise."""

import re
from collections.abc import Callable
from functools import partial

from ingest.model.values.markup import plain

PARTICLES = {"van", "von", "der", "den", "de", "del", "della", "da", "di", "dos", "du", "ter", "bin"}
# UTF-8 that was read as Windows-1252 or Latin-1: a lead byte, and then a continuation byte.
GARBLED = "[Â-ß][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|[à-ï][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]{2}"


def normalizers(home: str | None) -> dict[str, Callable[[str], str]]:
    """`home` is the country of phone numbers that name none."""
    ways = {"name": name, "title": title, "country": country, "address": address}
    return {**ways, "phone": partial(phone, home=home), "html": plain}


def encoding(text: str) -> str:
    import ftfy

    return ftfy.fix_encoding(text)


def name(text: str) -> str:
    """Only a name all in one case is touched. Two capitals without a vowel are initials."""
    if not (text.isupper() or text.islower()):
        return text
    *first, last = text.split(" ")
    return " ".join(
        [*(word.lower() if word.lower() in PARTICLES else _name_word(word) for word in first), _name_word(last)]
    )


def _name_word(word: str) -> str:
    if re.fullmatch(r"(?i)ii|iii|iv|(?!jr|sr|ng)[b-df-hj-np-tv-xz]{2}", word):
        return word.upper()
    return re.sub(r"\bMc(\w)", lambda found: "Mc" + found[1].upper(), word.title())


def title(text: str) -> str:
    """Only a title all in capitals is touched. Words with a digit and Roman numerals keep them."""
    from titlecase import titlecase

    def kept(word: str, **_: object) -> str | None:
        return word if re.search(r"\d|^\W*(I{2,3}|IV|VI{1,3}|IX)\W*$", word) else None

    return str(titlecase(text, callback=kept)) if text.isupper() else text


def phone(text: str, home: str | None) -> str:
    import phonenumbers

    try:
        number = phonenumbers.parse(text, home)
    except phonenumbers.NumberParseException:
        return text
    if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
        return text
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.INTERNATIONAL)


def country(text: str) -> str:
    """The common English name, for a name or code of ISO 3166."""
    import pycountry

    bare = text.replace(".", "")
    try:
        found = pycountry.countries.lookup("GB" if bare.upper() == "UK" else bare)
    except LookupError:
        return text
    return str(getattr(found, "common_name", found.name))


def address(text: str) -> str:
    """Parts are separated by commas, and a country comes last. Two letters there may be a state, and stay."""
    parts = [part.strip() for part in re.split("[,;]", text) if part.strip()]
    if text.isupper():
        parts = [re.sub(r"\b[^\W\d]{3,}\b|\b(?:ST|RD|DR)\b", lambda word: word[0].title(), part) for part in parts]
    if len(parts) > 1 and len(parts[-1]) > 2 and not parts[-1].isdigit():
        parts[-1] = country(parts[-1])
    return ", ".join(parts)
