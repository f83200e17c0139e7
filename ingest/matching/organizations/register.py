"""The known organisations, indexed by the words of their names."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ingest.matching.organizations.vocabulary import COMMON, COUNTRY_NAMES, US_STATES, stem
from ingest.matching.organizations.wording import BRACKETED_END, Word, spelling, stems

Stems = tuple[str, ...]
RUN_TOGETHER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
STATE_CODES = frozenset(state[:2] for state in US_STATES)
COUNTRY_OF = {stems(name): stems(names.split("|")[0]) for names in COUNTRY_NAMES for name in names.split("|")}
LARGE_REGISTER = 200_000  # names; a word is as rare in a small register as it would be in one of this size
COMMON_RARITY = 4.0


class Organization(NamedTuple):
    id: str
    city: Stems
    country: Stems
    parent: Stems
    parent_id: str | None
    ror: str | None


class Name(NamedTuple):
    organization: Organization
    stems: Stems
    spelled: str
    kind: str  # name, alias or acronym
    by_country: bool = False  # as in "Acme (France)", one of a company's national records


class Places(NamedTuple):
    """The cities and countries that a string names, each with the positions of its words."""

    cities: dict[Stems, set[int]]
    countries: dict[Stems, set[int]]
    positions: set[int]


class Register:
    def __init__(self, rows: Iterable[tuple[str, ...]]) -> None:
        self.by_id: dict[str, Organization] = {}
        self.names: dict[Stems, list[Name]] = defaultdict(list)
        self.acronyms: dict[str, list[Name]] = defaultdict(list)
        self._place = cache(lambda text: stems(text or ""))
        for row in rows:
            self._add(*row)  # type: ignore[arg-type]
        self.cities = {organization.city for organization in self.by_id.values()} - {()}
        self.countries = {one.country: one.country for one in self.by_id.values() if one.country} | COUNTRY_OF
        self.counts = Counter(word for name in self.names for word in set(name))
        self.vocabulary = sorted(self.counts)
        self.rarity = cache(self._rarity)
        self.corrected = cache(self._corrected)
        self.by_words: dict[Stems, list[Stems]] = defaultdict(list)
        for name in self.names:
            rarest = sorted(sorted(set(name), key=lambda word: (self.counts[word], word))[:3])
            for key in combinations(rarest, min(2, len(rarest))):
                self.by_words[key].append(name)

    def _add(self, id: str, name: str | None, aliases: list[str], acronyms: list[str], city: str | None,
             country: str | None, parent: str | None, parent_id: str | None, ror: str | None) -> None:  # fmt: skip
        land = self._place(country)
        organization = Organization(
            id, self._place(city), COUNTRY_OF.get(land, land), self._place(parent), parent_id, ror
        )
        self.by_id.setdefault(id, organization)
        bracket = BRACKETED_END.search(name or "")
        by_country = bool(bracket and land and self._place(bracket[1]) == land)
        if name and bracket and (by_country or bracket[1].isupper()):
            name, acronyms = name[: bracket.start()], acronyms + [bracket[1]] * (not by_country)
        for kind, text in [("name", name or ""), *(("alias", alias) for alias in aliases)]:
            if words := spelling(text):
                key = tuple(map(stem, words))
                self.names[key].append(Name(organization, key, " ".join(words), kind, by_country))
        for acronym in acronyms:
            self.acronyms[acronym].append(Name(organization, stems(acronym), acronym.lower(), "acronym", by_country))

    def _rarity(self, word: str) -> float:
        rarity = math.log(LARGE_REGISTER / (1 + self.counts[word]))
        return max(1.0, min(rarity, COMMON_RARITY) if word in COMMON else rarity)

    def names_sharing(self, words: set[str]) -> set[Stems]:
        """The names that have two of their three rarest words, or their only word, among these."""
        known = sorted(word for word in words if word in self.counts)
        keys = [*combinations(known, 1), *combinations(known, 2)]
        return {name for key in keys for name in self.by_words.get(key, ())}

    def mend(self, words: list[Word]) -> Iterator[Word]:
        """Replaces words that no name has, and that are run together, cut short or misspelt."""
        for word in words:
            if word.stem in self.counts or word.stem in COMMON or len(word.stem) < 4:
                yield word
            elif len(pieces := RUN_TOGETHER.findall(word.written)) > 1:
                for n, piece in enumerate(pieces):
                    yield Word(stem(piece.lower()), piece, word.segment, word.after_small_word and not n)
            else:
                yield word._replace(stem=self.corrected(word.stem))

    def _corrected(self, word: str) -> str:
        if (word,) in self.cities or word.isdigit():
            return word
        start, end = (bisect_left(self.vocabulary, bound) for bound in (word, word + "~"))
        options = [longer for longer in self.vocabulary[start:end] if self.counts[longer] > 20]
        if not options and len(word) > 6:
            options = [other for other in _slips(word) if other in self.counts]
        return max(options, key=lambda option: (self.counts[option], option), default=word)

    def places(self, words: list[Word]) -> Places:
        found = Places(defaultdict(set), defaultdict(set), set())
        for start, word in enumerate(words):
            if word.written in STATE_CODES and start:
                found.countries["united", "state"].add(start)
            if word.written.isdigit() or len(word.written) == 1:
                found.positions.add(start)
            for end in range(start + 1, min(start + 3, len(words)) + 1):
                phrase = tuple([word.stem for word in words[start:end]])
                if phrase in self.cities and phrase[0] not in COMMON - {"saint", "college"}:
                    found.cities[phrase].update(range(start, end))
                if phrase in self.countries:
                    found.countries[self.countries[phrase]].update(range(start, end))
        found.positions.update(*found.cities.values(), *found.countries.values())
        return found

    def ancestors(self, organization: Organization) -> Iterator[Organization]:
        seen = {organization.id}
        while organization.parent_id in self.by_id and organization.parent_id not in seen:
            organization = self.by_id[organization.parent_id]
            seen.add(organization.id)
            yield organization


def _slips(word: str) -> Iterator[str]:
    """The words that one slip of the keys, after the first letter, would turn into this one."""
    for n in range(1, len(word) + 1):
        head, tail = word[:n], word[n:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in "abcdefghijklmnopqrstuvwxyz":
            yield head + letter + tail
            yield head + letter + tail[1:]
