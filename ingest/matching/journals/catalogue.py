"""Finds the titles that a title may be another spelling of."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from heapq import nsmallest

from ingest.matching.journals.titles import Title, relation

MOST_TITLES = 6


class Catalogue:
    """Titles, known by their place in the list. The list's order settles ties, so it must not depend on row order."""

    def __init__(self, titles: Sequence[Title]) -> None:
        self.titles = titles
        self.parts = [title.parts() or [[]] for title in titles]
        self.with_key: dict[str, list[int]] = defaultdict(list)
        self.with_main: dict[str, list[int]] = defaultdict(list)
        self.with_word: dict[str, set[int]] = defaultdict(set)
        for number, (title, parts) in enumerate(zip(titles, self.parts, strict=True)):
            self.with_key[title.key].append(number)
            self.with_main["".join(parts[0])].append(number)
            if len(parts[0]) > 2:
                self.with_main["".join(word[0] for word in parts[0])].append(number)
            for word in title.words:
                self.with_word[word.text].add(number)
        self.vocabulary = sorted(self.with_word)
        self._having = cache(self._titles_having)
        self._spelled_with = cache(lambda initial, letter: {w for w in self._beginning(initial) if letter in w})
        self._initials = cache(lambda number: "".join([word[0] for part in self.parts[number] for word in part]))
        self._uses = cache(self._uses_of_start)

    def like(self, title: Title) -> set[int]:
        parts = title.parts() or [[]]
        words = [word for part in parts for word in part]
        found = {n for part in parts for n in self.with_main.get("".join(part), [])[:MOST_TITLES] if part}
        found.update(*(self.with_main.get("".join(parts[0][:n]), [])[:2] for n in range(2, len(parts[0]))))
        fitting = self._having_all(words) or self._having_all(parts[0])
        if not fitting and 2 < len(parts[0]) < 12:
            fitting = set().union(*(self._having_all(parts[0][:n] + parts[0][n + 1 :]) for n in range(len(parts[0]))))
        initials = "".join(word[0] for word in parts[0])
        return found | set(nsmallest(MOST_TITLES, fitting, key=lambda n: self._distance(initials, n)))

    def usualness(self, short: str, full: str) -> float:
        """Among the uses of words that begin with `short`, the share of those that go on as `full` does."""
        return (self._uses(full[: len(short) + 2]) + 1) / (self._uses(short) + 1)

    def _uses_of_start(self, start: str) -> int:
        return sum(len(self.with_word[word]) for word in self._beginning(start))

    def _distance(self, initials: str, number: int) -> tuple[int, ...]:
        own = self._initials(number)
        agreeing = next((n for n, (x, y) in enumerate(zip(initials, own, strict=False)) if x != y), len(initials))
        return -agreeing, abs(len(self.parts[number][0]) - len(initials)), len(own), number

    def _having_all(self, words: list[str]) -> set[int]:
        sets = sorted((self._having(word) for word in words), key=len)
        return sets[0].intersection(*sets[1:]) if sets else set()

    def _titles_having(self, word: str) -> set[int]:
        """The titles with a word that this one shortens, or that shortens it."""
        with_letters = set.intersection(*sorted((self._spelled_with(word[0], letter) for letter in word), key=len))
        fuller = [full for full in with_letters if _in_order(word, full) and relation(word, full)]
        shorter = [word[:n] for n in range(2, len(word))] + ["j"] * (word == "journal")
        return set().union(*(self.with_word.get(other, ()) for other in fuller + shorter))

    def _beginning(self, start: str) -> list[str]:
        first, last = (bisect_left(self.vocabulary, bound) for bound in (start, start + "~"))
        return self.vocabulary[first:last]


def _in_order(letters: str, word: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)
