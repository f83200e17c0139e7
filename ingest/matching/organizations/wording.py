"""Splits names and affiliation strings into comparable words."""

import re
from typing import NamedTuple

from anyascii import anyascii

from ingest.matching.organizations.vocabulary import SMALL_WORDS, stem

TOKEN = re.compile(r"[A-Za-z]+|\d+|[,;:()\[\]/|#]|\s-+\s|\.")
DOTTED_INITIALS = re.compile(r"\b(?:[A-Z]\. ?){1,5}[A-Z]\b\.?")
APOSTROPHE = re.compile(r"\b(?:[ldLD]|[dD]ell)['`]|['`\"]")
WORD = re.compile(r"[a-z]+|\d+")
BRACKETED_END = re.compile(r"\s*\(([^()]*)\)$")


class Word(NamedTuple):
    """A word of an affiliation string. Words with the same `segment` have no punctuation between them."""

    stem: str
    written: str
    segment: int
    after_small_word: bool


def _plain(text: str) -> str:
    text = APOSTROPHE.sub("", text if text.isascii() else anyascii(text))
    return DOTTED_INITIALS.sub(lambda found: re.sub(r"[. ]", "", found[0]) + " ", text) if "." in text else text


def spelling(name: str) -> list[str]:
    """The words that count in a name, as they are spelled."""
    words = WORD.findall(_plain(name).lower())
    return [word for word in words if word not in SMALL_WORDS] or words


def stems(name: str) -> tuple[str, ...]:
    return tuple(map(stem, spelling(name)))


def split_affiliation(text: str) -> list[Word]:
    words: list[Word] = []
    segment, small, previous = 0, False, ""
    for token in TOKEN.findall(_plain(text)):
        if not token.isalnum():
            # A stop after a short word marks an abbreviation.
            segment += token != "." or len(previous) > 7
        elif token.lower() in SMALL_WORDS:
            small = token.lower() not in ("the", "and", "at")
            segment += token.lower() in ("inc", "ltd", "llc", "gmbh")
        else:
            words.append(
                Word(stem(token.lower()), token, segment, small and words[-1:] != [] and words[-1].segment == segment)
            )
            small = False
        previous = token
    return words
