"""Guesses what a table's rows are, from its headers and from the name of its file or sheet."""

import re
from collections.abc import Iterable

from ingest.model.shapes.model import Kind
from ingest.sources.drafting import vocabulary
from ingest.sources.drafting.columns import Guess
from ingest.sources.drafting.keys import own_numbers

USUAL_KINDS = ("organizations", "people", "positions")  # these win a tie
# In "staff_awards" and "grants by department", these only say whose.
QUALIFYING_KINDS = {"people", "organizations"}
NAMED, MISSING = 5, -4  # against 1 for each column that is understood


def likeliest(guesses: list[Guess], file_name: str) -> Guess:
    kinds = {guess.kind.name: guess.kind for guess in guesses}.values()

    def rank(guess: Guess) -> tuple[int, bool]:
        named = _kinds_named(guess.grid.sheet or "", kinds) or _kinds_named(file_name, kinds)
        return _fit(guess) + NAMED * (guess.kind.name in named), guess.kind.name in USUAL_KINDS

    return max(guesses, key=rank)


def _fit(guess: Guess) -> int:
    """A person's names count once in a list of jobs, or every list of people with a department would be one."""
    fields = {guess.inputs[name].field for name in guess.columns}
    weight, telling = vocabulary.TELLING_HEADERS.get(guess.kind.name, (0, ""))
    tells = bool(weight and not guess.missing and guess.grid.named(telling))
    return len(fields) + bool(own_numbers(guess)) + weight * tells + MISSING * len(guess.missing)


def _kinds_named(name: str, kinds: Iterable[Kind]) -> set[str]:
    words = [word.lower().removesuffix("s") for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    named = {
        kind.name
        for kind in kinds
        for word in words
        if word in (kind.name.removesuffix("s"), kind.noun, *vocabulary.FILE_WORDS.get(kind.name, "").split("|"))
    }
    return named - QUALIFYING_KINDS or named
