"""Splits names and affiliation strings into comparable words."""

import re
from typing import NamedTuple

from anyascii import anyascii

from ingest.matching.organizations.vocabulary import LEGAL_FORMS, SMALL_WORDS, STATE_CODES, stem

TOKEN = re.compile(r"[A-Za-z]+|\d+(?:st|nd|rd|th)\b|\d+|[,;:()\[\]/|#]|\s-+\s|[.&]")
NO_NAME = re.compile(r"[\w.+-]{1,64}@[\w.-]+|https?://\S+|#(?:TAB|R|N)#")  # addresses, and tabs or line ends spelt out
DOTTED_INITIALS = re.compile(r"\b(?:[A-Z]\. ?){1,5}[A-Z]\b\.?")
APOSTROPHE = re.compile(r"\b(?:[ldLD]|[dD]ell)['`]|['`\"]")
UNITED_STATES = re.compile(r"\bUS\b")
VETERANS = re.compile(r"\bVA(?= (?i:med|health|hosp))")
WORD = re.compile(r"[a-z]+|\d+(?:st|nd|rd|th)\b|\d+")
BRACKETED_END = re.compile(r"\s*\(([^()]*)\)$")
LOOSE_JOINTS = {"and", "at", "from", "et", "und"}


class Word(NamedTuple):
    """A word of an affiliation string. Words with the same `segment` have no punctuation between them."""

    stem: str
    written: str
    segment: int
    joint: str = ""  # what joins it to the word before: "of", "and" or nothing
    before_legal_form: bool = False
    dotted: bool = False
    readings: tuple[str, ...] = ()  # the other stems that it may stand for


def _plain(text: str) -> str:
    text = APOSTROPHE.sub("", text if text.isascii() else anyascii(text))
    if "." in text:
        text = DOTTED_INITIALS.sub(lambda found: re.sub(r"[. ]", "", found[0]) + " ", text)
    if "VA" in text:
        text = VETERANS.sub("Veterans Affairs", text)
    return UNITED_STATES.sub("United States", text) if "US" in text else text


def all_words(name: str) -> list[str]:
    return WORD.findall(_plain(name).lower())


def spelling(name: str) -> list[str]:
    """The words that count in a name, as they are spelled."""
    words = all_words(name)
    return [word for word in words if word not in SMALL_WORDS] or words


def stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, spelling(name)))


def is_acronym_of(acronym: str, name: str) -> bool:
    letters = iter(name.lower())
    return acronym.isupper() and acronym[0] == name[:1].upper() and all(letter in letters for letter in acronym.lower())


def split_affiliation(text: str) -> list[Word]:
    words: list[Word] = []
    segment, joint, previous = 0, "", ""
    for token in TOKEN.findall(_plain(NO_NAME.sub(",", text))):
        lower, continues = token.lower(), bool(words) and words[-1].segment == segment
        if token == "." and continues and previous == words[-1].written and len(previous) < 9:
            words[-1] = words[-1]._replace(dotted=True)
        elif token == "&":
            joint = "and"
        elif not token.isalnum():
            segment += 1
        elif lower in LEGAL_FORMS and words and token != "CO":
            words[-1] = words[-1]._replace(before_legal_form=True)
            segment += 1
        elif lower in SMALL_WORDS and (continues or token not in STATE_CODES):
            joint = joint if lower == "the" else "and" if lower in LOOSE_JOINTS else "of"
        else:
            words.append(Word(stem(lower), token, segment, joint if continues else ""))
            joint = ""
        previous = token
    return words
