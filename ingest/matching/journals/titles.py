"""Takes a journal's title apart, and lines up the words of two titles."""

# ruff: noqa: SIM905

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

SMALL_WORDS = frozenset(
    """the of and in for on to at its with from into an den dem tot es de la le les des du et en pour
    sur au aux der die das und fur fuer zur zum im von vom aus mit di del della delle
    dei degli dell ed il per do da dos das em para el los las van voor het och og za na
    si din pro""".split()
)
ARTICLES = frozenset("""the a la le les el los las der die das il lo de het""".split())
# Small words in some titles; in others the name of a section, or an abbreviation.
SMALL_LETTERS = frozenset("aeiyvzwo")
SECTION_WORDS = frozenset("""part section series ser sect suppl supplement supplements supplementum edition""".split())
BREAK = re.compile(r"((?<=\b[a-z]),|(?<=[a-z]{3})/(?=[a-z]{3})|\s*[:;=]\s*|\s+/\s*|\s+-+\s+|--|[()\[\]])")
BREAK_OR_STOP = re.compile(BREAK.pattern[:-1] + r"|(?<=[a-z]{3})\.\s+|(?<=[a-z]{2} [a-z])\.\s+(?=[a-z]{3}))")
CAPITALISED = re.compile(r"[A-Z][^A-Z]*|^[^A-Z]+")
MOST_WORDS = 40  # that are lined up; the rest of a longer title counts only towards the same title
WORD = re.compile(r"[a-z0-9]+")
DOTTED_ACRONYM = re.compile(r"(?<![a-z.])(?:[a-z]\.){3,}(?![a-z])")
ELISION = re.compile(r"\b(?:[ld]|dell|all)'|'")


class Word(NamedTuple):
    text: str
    part: int  # 0 in the main title, then counting subtitles, parallel titles and brackets
    mark: str  # the punctuation before its part, or "(" anywhere in brackets
    optional: bool


class Title(NamedTuple):
    words: tuple[Word, ...]
    key: str  # equal for titles that differ only in case, punctuation, "and" or "the"

    def parts(self) -> list[list[str]]:
        found: dict[int, list[str]] = {}
        for word in self.words:
            if not word.optional:
                found.setdefault(word.part, []).append(word.text)
        return list(found.values())


@lru_cache(maxsize=50_000)
def parse_title(text: str) -> Title:
    if (
        " " not in text
        and len(pieces := CAPITALISED.findall(text)) > 2
        and max(map(len, pieces)) > 1
        and not text.isupper()
    ):
        text = " ".join(pieces)  # HarvStClPhil
    text = ELISION.sub("", anyascii(text).lower())
    text = DOTTED_ACRONYM.sub(lambda found: found[0].replace(".", ""), text)
    dotted = text.count(".") - 3 * text.count("...") > text.count(" ") / 2.5 and text.count(".") > 1
    words: list[Word] = []
    part, depth, mark = 0, 0, ""
    for place, piece in enumerate((BREAK if dotted else BREAK_OR_STOP).split(text)):
        if place % 2:
            depth = max(0, depth + (piece in "([") - (piece in ")]"))
            mark = piece.strip()
        elif found := WORD.findall(piece):
            for n, word in enumerate(found):
                words.append(Word(word, part, "(" if depth and part else mark, _is_small(found, n, first=not words)))
            part += 1
    return Title(
        tuple(words[:MOST_WORDS]), "".join(word.text for word in words if word.text not in ("the", "and")) or text
    )


def _is_small(words: list[str], place: int, *, first: bool) -> bool:
    word = words[place]
    if place == len(words) - 1 or (place and words[place - 1] in SECTION_WORDS and len(word) == 1):
        return False
    if first:  # where "An", "For" and "Z" are abbreviations
        return word in ARTICLES
    return word in SMALL_WORDS or word in SMALL_LETTERS


class Fit(NamedTuple):
    """How two titles line up: the places of the words that found no partner, and how the others did."""

    cost: float
    ways: tuple[str, ...]
    left_one: tuple[int, ...]
    left_other: tuple[int, ...]
    cuts: tuple[tuple[str, str], ...] = ()  # each word that was cut short, with the full one


COSTS = {
    "same": 0,
    "cut": 0.1,
    "cut oddly": 0.2,
    "joined": 0.3,
    "contracted": 0.3,
    "ending": 0.4,
    "initials": 0.6,
    "letters dropped": 0.7,
    "misspelt": 0.8,
}
VOWELS = frozenset("aeiouy")


@lru_cache(maxsize=200_000)
def relation(short: str, full: str) -> str | None:
    """How one word may stand for another."""
    if short == full:
        return "same"
    if short[0] != full[0] or short.isdigit():
        return None
    if full.startswith(short):
        if len(short) > 3 and full[len(short) :] in ("s", "es"):
            return "ending"
        # By custom a word is cut after a consonant and before a vowel.
        return "cut" if len(short) < 3 or (short[-1] not in VOWELS and full[len(short)] in VOWELS) else "cut oddly"
    if len(short) > 4 and abs(len(short) - len(full)) < 2 and deletions(short) & deletions(full):
        return "misspelt"
    if len(short) in (2, 3) and len(full) > 5 and short == full[: len(short) - 1] + full[-1]:  # Va, Fla
        return "contracted"
    letters = iter(full)
    if len(full) - len(short) > 1 and short[-1] not in "aeiou" and all(letter in letters for letter in short):
        skeleton = VOWELS.isdisjoint(short[1:]) or (short[-1] == full[-1] and short[-2] not in VOWELS)
        return "contracted" if skeleton or (len(short) > 7 and short[:4] == full[:4]) else "letters dropped"
    return None


def deletions(word: str) -> set[str]:
    """Two words are one slip apart if these sets meet."""
    return {word, *(word[:n] + word[n + 1 :] for n in range(len(word)))}


def line_up(one: Title, other: Title) -> Fit:
    """The cheapest way to pair the words in order. The words of `one` may be shortened."""
    a, b = one.words, other.words
    price_a, price_b = _prices(a, 2), _prices(b, 1)
    with_initial: dict[str, list[int]] = defaultdict(list)
    for place, word in enumerate(b):
        with_initial[word.text[0]].append(place)

    @cache
    def rest(i: int, j: int) -> Fit:
        if i == len(a):
            return Fit(sum(price_b[j:]), (), (), _skipped(b, j, len(b)))
        cost, ways, left_one, left_other, cuts = rest(i + 1, j)
        best = Fit(cost + price_a[i], ways, _skipped(a, i, i + 1) + left_one, left_other, cuts)
        for k in with_initial[a[i].text[0]]:
            for way, taken_a, taken_b in _pairings(a, i, b, k) if k >= j else ():
                cost, ways, left_one, left_other, cuts = rest(i + taken_a, k + taken_b)
                between = _skipped(b, j, k)
                cost += COSTS[way] + sum(price_b[j:k]) + 0.01 * len(between)
                if not (a[i].optional and b[k].optional):
                    ways = (way,) * max(1, taken_a - 1, taken_b - 1) + ways
                if way.startswith("cut"):
                    cuts = ((a[i].text, b[k].text), *cuts)
                best = min(best, Fit(cost, ways, left_one, between + left_other, cuts))
        return best

    return rest(0, 0)


def _skipped(words: tuple[Word, ...], start: int, end: int) -> tuple[int, ...]:
    return tuple([n for n in range(start, end) if not words[n].optional])


def _prices(words: tuple[Word, ...], each: float) -> list[float]:
    """What it costs to leave each word without a partner."""
    return [0 if word.optional else 0.3 * each if word.part else each for word in words]


def _pairings(a: tuple[Word, ...], i: int, b: tuple[Word, ...], j: int) -> Iterator[tuple[str, int, int]]:
    """The ways in which the words at these places pair up, with how many words each side uses."""
    short, full = a[i].text, b[j].text
    way = relation(short, full)
    # A small word may be an abbreviation after all, as in "Urban For Urban Green".
    if way == "same" or (
        way and not b[j].optional and not (a[i].optional and (len(short) == 2 or short in ARTICLES - {"der"}))
    ):
        yield way, 1, 1
    if way == "same":
        return
    if relation(full, short) == "ending":
        yield "ending", 1, 1
    if j + 1 < len(b) and short.startswith(full) and b[j + 1].text.startswith(short[len(full) :]):
        yield "joined", 1, 2
    if i + 1 < len(a) and full.startswith(short) and full[len(short) :].startswith(a[i + 1].text):
        yield "joined", 2, 1
    if taken := _spelled_by_initials(short, b, j):
        yield "initials", 1, taken
    if taken := _spelled_by_initials(full, a, i):
        yield "initials", taken, 1


def _spelled_by_initials(acronym: str, words: tuple[Word, ...], start: int) -> int:
    """How many words from `start` it takes to spell the acronym, or 0."""
    spelled = 0
    for taken, word in enumerate(words[start:] if len(acronym) > 1 else (), 1):
        if word.text[0] == acronym[spelled]:
            spelled += 1
            if spelled == len(acronym):
                return taken
        elif not word.optional:
            break
    return 0
