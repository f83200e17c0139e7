"""Finds the known names for which a text may be short, as Caltech, UC Davis, Penn State and MIT are.

A short form is made of the beginnings of a name's words, and may leave out only words such as University.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations, permutations, product

from anyascii import anyascii

from ingest.matching.organizations.register import Name, Register
from ingest.matching.organizations.vocabulary import BODIES, COMMON, SMALL_WORDS, UNITS, stem
from ingest.matching.organizations.wording import DOTTED_INITIALS, NO_NAME, all_words

Pieces = tuple[str, ...]

OPTIONAL = frozenset({"university", "institute", "college", "polytechnic", "state", "national"})
OPTIONAL |= {"department", "school", "faculty"}
OPTIONAL_STARTS = frozenset(word[:n] for word in OPTIONAL | SMALL_WORDS for n in (1, 2, 3))
MOST_TOKENS, MOST_PIECES, MOST_LETTERS, LONGEST_BLEND = 4, 7, 30, 12
TOKEN = re.compile(r"[A-Za-z]+|\d+")
HUMP = re.compile(r"[A-Z](?=of?[A-Z]$)|[A-Z]?[a-z]+|[A-Z]")  # U-Mass, Uni-Bo, U-of-T


class ShortForms:
    def __init__(self, register: Register) -> None:
        self.register = register

    def names_for(self, text: str) -> list[tuple[Name, str]]:
        """Each name with how it agrees: "initials" or "short form". A known acronym is short for its bearers only."""
        tokens = _tokens(text)
        if not tokens or len(tokens) > MOST_TOKENS or sum(map(len, tokens)) > MOST_LETTERS:
            return []
        if bearers := self.register.acronyms.get(" ".join(tokens)):
            return [(name, "short form") for name in bearers]
        return [
            (name, "initials" if _are_initials(pieces) else "short form")
            for pieces in _splittings(tokens)
            for name in self._with_initials(pieces)
            if _is_short_for(pieces, all_words(name.written))
        ]

    @cached_property
    def _by_initials(self) -> dict[str, list[Name]]:
        """The names, under the sorted initials of the words that a short form must keep."""
        index: dict[str, list[Name]] = defaultdict(list)
        for stems, names in self.register.names.items():
            for name in names if 1 < len(stems) <= MOST_PIECES else ():
                kept = [word[0] for word in name.spelled.split() if stem(word) not in OPTIONAL]
                index["".join(sorted(kept))].append(name)
        return index

    def _with_initials(self, pieces: Pieces) -> Iterator[Name]:
        options = ([piece[0], ""] if _may_be_left_out(piece) else [piece[0]] for piece in pieces)
        # Looking for the start of one piece first is far quicker than lining up every name.
        start = max(pieces, key=lambda piece: (piece not in SMALL_WORDS, len(piece)))[:3]
        for key in sorted({"".join(sorted("".join(initials))) for initials in product(*options)} - {""}):
            yield from (name for name in self._by_initials.get(key, ()) if start in name.spelled)


def _tokens(text: str) -> list[str]:
    if len(text) > 3 * MOST_LETTERS:
        return []
    text = DOTTED_INITIALS.sub(lambda found: re.sub(r"[. ]", "", found[0]) + " ", anyascii(NO_NAME.sub(" ", text)))
    tokens = TOKEN.findall((text.upper() if text.islower() else text).replace("'", ""))
    return [token for token in tokens if token.lower() not in SMALL_WORDS or (token.isupper() and token != "OF")]


def _splittings(tokens: list[str]) -> Iterator[Pieces]:
    """The ways to cut a text into beginnings of words. Only its first word can be a blend without capitals."""
    first, *others = tokens
    for cuts in product([*_cuts(first), *_blends(first.lower())], *map(_cuts, others)):
        if len(pieces := tuple(chain(*cuts))) <= MOST_PIECES:
            yield pieces


def _cuts(token: str) -> list[Pieces]:
    """The token whole, and cut before each capital."""
    humps = tuple(hump.lower() for hump in HUMP.findall(token))
    return [(token.lower(),), humps] if len(humps) > 1 else [(token.lower(),)]


def _blends(word: str) -> Iterator[Pieces]:
    """Two or three syllables run together. Only the last may have two letters, and only a U fewer."""
    if not 5 <= len(word) <= LONGEST_BLEND or stem(word) in COMMON:
        return
    for places in (*combinations(range(1, len(word) - 1), 1), *combinations(range(1, len(word) - 1), 2)):
        pieces = tuple(word[a:b] for a, b in zip((0, *places), (*places, None), strict=True))
        if all(len(piece) > 2 for piece in pieces[pieces[0] == "u" : -1]) and len(max(pieces, key=len)) > 2:
            yield pieces


def _may_be_left_out(piece: str) -> bool:
    """Whether it may stand for a word that the index lacks."""
    return piece[:3] in OPTIONAL_STARTS or piece == "tech" or stem(piece) in OPTIONAL


def _are_initials(pieces: Pieces) -> bool:
    return all(len(piece) == 1 for piece in pieces)


def _is_short_for(pieces: Pieces, words: list[str]) -> bool:
    if _are_initials(pieces):
        return len(pieces) > 2 and _lines_up(pieces, words, UNITS)
    whole = [piece for piece in pieces if piece in words and stem(piece) not in COMMON and len(piece) > 2]
    if len(pieces) == 1 and not whole:
        return False
    # A text that says what kind of body it is has been written out, and has left out nothing.
    written_out = any(len(piece) > 4 and stem(piece) in BODIES | UNITS for piece in pieces)
    # TU Delft is Delft University of Technology: beside one whole word, initials may come in any order.
    in_any_order = len(whole) == 1 and len(pieces) < 5 and all(len(piece) == 1 or piece in whole for piece in pieces)
    orders: Iterable[Pieces] = permutations(pieces) if in_any_order else [pieces]
    return any(_lines_up(order, words, frozenset() if written_out else OPTIONAL) for order in orders)


def _lines_up(pieces: Pieces, words: list[str], optional: frozenset[str]) -> bool:
    """Whether the pieces begin the words in turn. Small and optional words may be passed over."""
    if not words:
        return not pieces
    if pieces and _begins(pieces[0], words[0]) and _lines_up(pieces[1:], words[1:], optional):
        return True
    return (words[0] in SMALL_WORDS or stem(words[0]) in optional) and _lines_up(pieces, words[1:], optional)


def _begins(piece: str, word: str) -> bool:
    if stem(piece) == stem(word) or (piece, stem(word)) == ("tech", "polytechnic"):
        return True
    return piece.isalpha() and word.startswith(piece)
