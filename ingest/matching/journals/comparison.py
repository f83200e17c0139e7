"""What is compared in two journal titles."""

# ruff: noqa: SIM905

from typing import NamedTuple

from ingest.matching.journals.catalogue import Catalogue
from ingest.matching.journals.titles import SECTION_WORDS, SMALL_WORDS, Title, line_up
from ingest.matching.model import Field, Level

BLURB_WORDS = frozenset(
    """journal official publication organ organo organe revue revista zeitschrift magazine""".split()
)
BODY_WORDS = ("soci", "asso", "univ", "inst", "acad", "akad", "colleg", "conf", "congr", "sympos", "gesell", "depart")
FILLER_WORDS = frozenset(["part", "section", "series", "journal"])

LEFT_OVER = {
    "nothing": 0,
    "a repeat or acronym of the title": -0.5,
    "a note in brackets": -1,
    "a description": -1,
    "the issuing body": -1,
    "a parallel title": -2,
    "a date in brackets": -2,
    "a subtitle": -3,
    "the title of a part": -5,
    "a word such as Part or Journal": -3,
    "words in a subtitle": -4,
    "the name of a section": -7,
    "last words": -7,
    "first words": -8,
    "inner words": -7,
}
SPELLINGS = {
    "same title": 10,
    "same words": 6,
    "abbreviated": 5,
    "words split or run together": 4,
    "abbreviated, with a word contracted": 4,
    "abbreviated, with a word cut at an odd place": 3,
    "abbreviated, with letters dropped here and there": -1,
    "a word's ending differs": 1,
    "initials": 2,
    "misspelt": 1,
}
WAYS = {
    "letters dropped": "abbreviated, with letters dropped here and there",
    "misspelt": "misspelt",
    "initials": "initials",
    "ending": "a word's ending differs",
    "contracted": "abbreviated, with a word contracted",
    "joined": "words split or run together",
    "cut oddly": "abbreviated, with a word cut at an odd place",
    "cut": "abbreviated",
}


def _levels(column: str, defaults: dict[str, float] | dict[str, int]) -> list[Level]:
    return [Level(says, f"{column} = $${says}$$", default) for says, default in defaults.items()]


SUBTITLED = "list_has_any([left_here, left_there], ['a subtitle', 'the title of a part'])"

FIELDS = (
    Field(
        "ISSN",
        [
            Level("differs", "issns_differ and most_issns > 1", -16),
            Level("differs, but may be print and online", "issns_differ", -9),
        ],
    ),
    Field("title", _levels("spelling", SPELLINGS)),
    Field(
        "words in common",
        [
            Level("one, abbreviated", "paired = 1 and spelling not like 'same%'", -6),
            Level("only the initials of a few", "spelling = 'initials' and paired < 3", -4),
            Level("one, beside a subtitle", f"paired = 1 and {SUBTITLED}", -3),
            Level("one", "paired = 1", -2),
            Level("two", "paired = 2", -1),
            Level("three", "paired = 3", 0),
            Level("four", "paired = 4", 1),
            Level("five or more", "paired > 4", 2),
        ],
    ),
    Field("only in this title", _levels("left_here", LEFT_OVER)),
    Field("only in the other title", _levels("left_there", LEFT_OVER)),
    Field(
        "left over",
        [
            Level("in both titles", "left_here <> 'nothing' and left_there <> 'nothing'", -3),
        ],
    ),
    Field(
        "main titles",
        [
            Level("are spelled out, and differ", "missing > 0 and not shortened", -2),
            Level(
                "are spelled out, and a word ends differently",
                "spelling like '%ending%' and not shortened and paired < 3",
                -6,
            ),
            Level("are spelled out, and only one has a subtitle", f"{SUBTITLED} and not shortened", -1),
            Level("differ by several words", "missing > 1", -2),
        ],
    ),
    Field("subtitle", [Level("is left out of an abbreviation", "shortened and left_there = 'a subtitle'")]),
    Field(
        "abbreviations",
        [
            Level("one mostly stands for other words", "usual < 0.05", -2),
            Level("one more often stands for other words", "usual < 0.25", -1),
        ],
    ),
    Field("small words", [Level("differ", "small_words_differ", -2)]),
    Field("direction", [Level("the other title is the shortened one", "reversed", -1)]),
)


class Comparison(NamedTuple):
    spelling: str
    paired: int | None = None
    left_here: str | None = None
    left_there: str | None = None
    missing: int = 0
    reversed: bool = False
    shortened: bool = False
    small_words_differ: bool = False
    usual: float | None = None


COLUMNS = """spelling varchar, paired integer, left_here varchar, left_there varchar, missing integer, reversed boolean,
    shortened boolean, small_words_differ boolean, usual double"""
SAME_TITLE = Comparison("same title")


def compare(one: Title, other: Title, catalogue: Catalogue) -> Comparison | None:
    """The values of COLUMNS, or None if the titles have too little in common."""
    fit = line_up(one, other)
    left_here, left_there, turned = fit.left_one, fit.left_other, False
    if (
        left_here
        and left_there
        and (back := line_up(other, one)).cost < fit.cost - 1
        and len(back.ways) > len(fit.ways)
    ):
        fit, left_here, left_there, turned = back, back.left_other, back.left_one, True
    missing = sum(not title.words[n].part for title, left in ((one, left_here), (other, left_there)) for n in left)
    if not fit.ways or missing > len(fit.ways) + 1:
        return None
    if fit.cuts and all(short in SMALL_WORDS for short, _ in fit.cuts):
        return None  # "Journal for Ecology" is no abbreviation of "Journal of Forest Ecology"
    spelling = next((says for way, says in WAYS.items() if way in fit.ways), "same words")
    shortened = any(way.startswith(("cut", "contracted")) for way in fit.ways)
    left = _left_over(one, left_here), _left_over(other, left_there)
    small = _has_own_small_word(other, one) if turned else _has_own_small_word(one, other)
    usual = min((catalogue.usualness(*cut) for cut in fit.cuts), default=None)
    return Comparison(spelling, len(fit.ways), *left, missing, turned, shortened, small, usual)


def _has_own_small_word(one: Title, other: Title) -> bool:
    """As "Frontiers of" has against "Frontiers in"."""
    small = (word.text for word in one.words if word.optional and not word.part and word.text not in ("the", "and"))
    return any(not any(word.text.startswith(text) for word in other.words) for text in small)


def _left_over(title: Title, left: tuple[int, ...]) -> str:
    """Names the gravest kind of words that found no partner."""
    kinds = {"nothing"}
    for part in {title.words[n].part for n in left}:
        kinds.add(_kind_of(title, part, left))
    return max(kinds, key=list(LEFT_OVER).index)


def _kind_of(title: Title, part: int, left: tuple[int, ...]) -> str:
    places = [n for n, word in enumerate(title.words) if word.part == part and not word.optional]
    lost = [n for n in places if n in left]
    words = [title.words[n].text for n in lost]
    others = [word.text for word in title.words if word.part != part or word.text not in words]
    initials = iter(" ".join(others))
    if (
        len(words) == 1
        and 1 < len(words[0]) < 8
        and others
        and words[0][0] in [w[0] for w in others[:2]]
        and all(x in initials for x in words[0])
    ):
        return "a repeat or acronym of the title"
    if FILLER_WORDS.issuperset(words) and lost != places:
        return "a word such as Part or Journal"
    if lost == places and part:
        return _kind_of_part(words, others, title.words[lost[0]].mark)
    if part:
        return "a note in brackets" if title.words[lost[0]].mark == "(" else "words in a subtitle"
    if lost == places[-len(lost) :] and lost != places:
        return "last words"
    return "first words" if lost[0] == places[0] else "inner words"


def _kind_of_part(words: list[str], others: list[str], mark: str) -> str:
    if SECTION_WORDS.intersection(words) or (len(words[0]) == 1 and not (mark == "(" and len(words) > 1)):
        return "the name of a section"
    if set(words) <= set(others):
        return "a repeat or acronym of the title"
    if mark == "(":
        return "a date in brackets" if any(map(str.isdigit, words)) else "a note in brackets"
    if BLURB_WORDS.intersection(words):
        return "a description"
    if mark == "/" or any(word.startswith(BODY_WORDS) for word in words):
        return "the issuing body"
    stems = {word[:4] for word in others if len(word) > 3}
    if mark == "=" or 2 * sum(word[:4] in stems for word in words) > len(words):
        return "a parallel title"
    return "a subtitle" if mark in (":", ";") else "the title of a part"
