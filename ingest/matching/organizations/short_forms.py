"""Finds the known names for which a text may be short, as Caltech, UC Davis, Penn State and MIT are.

A short form is made of the beginnings of a name's words, and may leave out only words such as University.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, permutations, product

from anyascii import anyascii

from ingest.matching.organizations.register import Name, Register
from ingest.matching.organizations.vocabulary import BODIES, COMMON, SMALL_WORDS, UNITS, stem
from ingest.matching.organizations.wording import DOTTED_INITIALS, NO_NAME

Pieces = tuple[str, ...]

OPTIONAL = frozenset({"university", "institute", "college", "polytechnic", "state", "national"})
OPTIONAL |= {"department", "school", "faculty"}
OPTIONAL_INITIALS = frozenset(word[0] for word in OPTIONAL)
MOST_TOKENS, MOST_PIECES, MOST_LETTERS, LONGEST_BLEND = 4, 7, 30, 12
TOKEN = re.compile(r"[A-Za-z]+|\d+")
INNER_OF = re.compile(r"(?<=[A-Z])of?(?=[A-Z])")  # as in UofT and DoE
HUMP = re.compile(r"[A-Z]?[a-z]+|[A-Z]")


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
            if _is_short_for(pieces, name.spelled.split())
        ]

    @cached_property
    def _by_initials(self) -> dict[str, list[Name]]:
        """The names, under the sorted initials of the words that a short form must keep."""
        index = defaultdict(list)
        for stems, names in self.register.names.items():
            if 1 < len(stems) <= MOST_PIECES:
                index["".join(sorted([word[0] for word in stems if word not in OPTIONAL]))] += names
        return index

    def _with_initials(self, pieces: Pieces) -> Iterator[Name]:
        options = ({piece[0], stem(piece)[0], *[""] * _may_be_optional(piece)} for piece in pieces)
        for key in sorted({"".join(sorted("".join(initials))) for initials in product(*options)} - {""}):
            # Looking for the longest piece first is far quicker than lining up every name.
            longest = max(pieces, key=len)[:2]
            yield from (name for name in self._by_initials.get(key, ()) if longest in name.spelled)


def _tokens(text: str) -> list[str]:
    if len(text) > 3 * MOST_LETTERS:
        return []
    text = DOTTED_INITIALS.sub(lambda found: re.sub(r"[. ]", "", found[0]) + " ", anyascii(NO_NAME.sub(" ", text)))
    tokens = TOKEN.findall(INNER_OF.sub("", text.upper() if text.islower() else text).replace("'", ""))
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


def _may_be_optional(piece: str) -> bool:
    return piece[0] in OPTIONAL_INITIALS or piece == "tech" or stem(piece) in OPTIONAL


def _are_initials(pieces: Pieces) -> bool:
    return all(len(piece) == 1 for piece in pieces)


def _is_short_for(pieces: Pieces, words: list[str]) -> bool:
    if _are_initials(pieces):
        initials = "".join(word[0] for word in words)
        return len(pieces) > 2 and "".join(pieces) in (initials, initials[stem(words[0]) in UNITS :])
    # A text that says what kind of body it is has been written out, and the words that it lacks are not its own.
    if len(pieces) < len(words) and any(len(p) > 4 and (stem(p) in BODIES or stem(p) in UNITS) for p in pieces):
        return False
    whole = [piece for piece in pieces if piece in words and stem(piece) not in COMMON and len(piece) > 2]
    if len(pieces) == 1 and not whole:
        return False
    # TU Delft is Delft University of Technology: beside a whole word, initials may come in any order.
    in_any_order = len(whole) == 1 and len(pieces) < 5 and all(len(p) == 1 or p in whole for p in pieces)
    return any(_lines_up(order, words) for order in (permutations(pieces) if in_any_order else [pieces]))


def _lines_up(pieces: Sequence[str], words: Sequence[str]) -> bool:
    if not words:
        return not pieces
    if pieces and _begins(pieces[0], words[0]) and _lines_up(pieces[1:], words[1:]):
        return True
    return stem(words[0]) in OPTIONAL and _lines_up(pieces, words[1:])


def _begins(piece: str, word: str) -> bool:
    if stem(piece) == stem(word) or (piece, stem(word)) == ("tech", "polytechnic"):
        return True
    return piece.isalpha() and word.startswith(piece)
