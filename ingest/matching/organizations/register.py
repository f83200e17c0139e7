"""The known organisations, indexed by the words of their names."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from ingest.matching.organizations.vocabulary import (
    COMMON,
    COUNTRY_NAMES,
    POSTAL,
    STATE_ABBREVIATIONS,
    STATE_CODES,
    TERRITORIES,
    stem,
)
from ingest.matching.organizations.wording import BRACKETED_END, Word, is_acronym_of, spelling, stems

Stems = tuple[str, ...]
RUN_TOGETHER = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
COUNTRY_OF = {stems(name): stems(names.split("|")[0]) for names in COUNTRY_NAMES for name in names.split("|")}
COUNTRY_OF |= {stems(territory): stems(country) for territory, country in TERRITORIES.items()}
LARGE_REGISTER = 200_000  # names; a word is as rare in a small register as it would be in one of this size
COMMON_RARITY = 4.0


class Organization(NamedTuple):
    id: str
    name: Stems
    city: Stems
    country: Stems
    parent: Stems
    parent_id: str | None
    ror: str | None
    acronyms: tuple[str, ...]


class Name(NamedTuple):
    organization: Organization
    written: str
    spelled: str
    kind: str  # name, alias or acronym
    by_country: bool = False  # as in "Acme (France)", one of a company's national records


class Places(NamedTuple):
    """The cities and countries that a string names, each with the positions of its words."""

    cities: dict[Stems, set[int]]
    countries: dict[Stems, set[int]]
    positions: set[int]


class Record(NamedTuple):
    """A row of the known table."""

    id: str
    name: str | None
    aliases: list[str]
    acronyms: list[str]
    city: str | None
    country: str | None
    parent: str | None
    parent_id: str | None
    ror: str | None


class Register:
    def __init__(self, records: Iterable[Record]) -> None:
        self.by_id: dict[str, Organization] = {}
        self.names: dict[Stems, list[Name]] = defaultdict(list)
        self.acronyms: dict[str, list[Name]] = defaultdict(list)
        self.cities: dict[Stems, set[Stems]] = defaultdict(set)  # each with the countries that have one so named
        self.countries = dict(COUNTRY_OF)
        self.stems = cache(lambda text: stems(text or ""))
        for record in records:
            self._add(record)
        self.with_word: dict[str, list[Stems]] = defaultdict(list)
        for name in self.names:
            for word in set(name):
                self.with_word[word].append(name)
        self.counts = Counter({word: len(names) for word, names in self.with_word.items()})
        self.vocabulary = sorted(self.counts)
        self._add_respaced_names()
        self.by_words = self._index()
        self.rarity = cache(self._rarity)
        self.total_rarity = cache(lambda name: sum(map(self.rarity, name)))
        self.bearers = cache(self._bearers)
        self.countries_of = cache(self._countries_of)
        self.completions = cache(self._completions)
        self.corrected = cache(self._corrected)

    def _add(self, record: Record) -> None:
        city, land, parent = map(self.stems, (record.city, record.country, record.parent))
        country = self.countries.setdefault(land, land)
        self.cities[city].add(country)
        name, acronyms = record.name or "", tuple(record.acronyms)
        bracket = BRACKETED_END.search(name) if name.endswith(")") else None
        by_country = bool(bracket and land and self.stems(bracket[1]) == land)
        if bracket and (by_country or is_acronym_of(bracket[1], name[: bracket.start()])):
            name, acronyms = name[: bracket.start()], acronyms if by_country else (*acronyms, bracket[1])
        own = spelling(name)
        organization = Organization(
            record.id, tuple(map(stem, own)), city, country, parent, record.parent_id, record.ror, acronyms
        )
        self.by_id.setdefault(record.id, organization)
        texts = [("name", name), *(("alias", alias) for alias in record.aliases)]
        for kind, text in texts + [("name", record.name or "")] * (name != record.name and not by_country):
            if words := own if text == name else spelling(text):
                self.names[tuple(map(stem, words))].append(Name(organization, text, " ".join(words), kind, by_country))
        for acronym in acronyms:
            self.acronyms[acronym].append(Name(organization, acronym, acronym.lower(), "acronym", by_country))

    def _index(self) -> dict[Stems, list[Stems]]:
        """Files each name under its first two words, and under each two of its three rarest."""
        index = defaultdict(list)
        for name in self.names:
            rarest = sorted(sorted(set(name), key=lambda word: (self.counts[word], word))[:3])
            for key in {*combinations(rarest, min(2, len(rarest))), tuple(sorted(name[:2]))}:
                index[key].append(name)
        return index

    def _add_respaced_names(self) -> None:
        """Adds Jiaotong for Jiao Tong and the reverse, for the compounds that the register writes both ways."""
        neighbours = {pair for name in self.names for pair in pairwise(name)}
        joined = {(a, b): a + b for a, b in sorted(neighbours) if len(a) > 2 < len(b) and a + b in self.counts}
        halves = {word: pair for pair, word in joined.items()}
        for key, names in [(key, list(names)) for key, names in self.names.items()]:
            for n, word in enumerate(key):
                if word in halves and word not in COMMON:
                    self.names[*key[:n], *halves[word], *key[n + 1 :]] += names
                if key[n : n + 2] in joined:
                    self.names[*key[:n], joined[word, key[n + 1]], *key[n + 2 :]] += names

    def _rarity(self, word: str) -> float:
        if len(word) == 1:
            return 2.0
        rarity = math.log(LARGE_REGISTER / (1 + self.counts[word]))
        return max(1.0, min(rarity, COMMON_RARITY) if word in COMMON else rarity)

    def _bearers(self, words: Stems) -> set[str]:
        """The ids of the organisations that have all these words in one name."""
        rarest, *others = sorted(words, key=self.counts.__getitem__) or [""]
        fitting = self.with_word.get(rarest, [])
        for word in others:
            fitting = [key for key in fitting if word in key]
        return {name.organization.id for key in fitting for name in self.names[key]}

    def renown(self, name: Stems, country: Stems) -> int:
        """How many organisations in its country are named after one, as its branches and partners are."""
        return self.countries_of(name)[country]

    def _countries_of(self, name: Stems) -> Counter[Stems]:
        return Counter([self.by_id[other].country for other in self.bearers(name)])

    def has_name(self, text: str) -> bool:
        spelled = " ".join(spelling(text))
        return any(name.spelled == spelled for name in self.names.get(stems(text), ()))

    def acronym_for(self, word: Word) -> str | None:
        """The known acronym that a word is. One that is said as a word, like Inria, may have lost its capitals."""
        if word.written in self.acronyms:
            return word.written
        is_said = len(word.written) > 4 and self.counts[word.stem] < 10 and word.stem not in COMMON
        return word.written.upper() if is_said and word.written.upper() in self.acronyms else None

    def names_sharing(self, words: set[str]) -> set[Stems]:
        """The names that are filed under these words."""
        known = sorted(word for word in words if word in self.counts)
        keys = [*combinations(known, 1), *combinations(known, 2)]
        return {name for key in keys for name in self.by_words.get(key, ())}

    def mend(self, words: list[Word]) -> Iterator[Word]:
        """Splits words that ran together, and gives other readings to those that are cut short or misspelt."""
        for word in words:
            unknown = word.stem not in self.counts and word.stem not in COMMON and word.stem.isalpha()
            if unknown and len(pieces := RUN_TOGETHER.findall(word.written)) > 1:
                for n, piece in enumerate(pieces):
                    yield Word(stem(piece.lower()), piece, word.segment, "" if n else word.joint)
            elif word.stem in COMMON or len(word.stem) < 3:
                yield word
            else:
                readings = self.completions(word.stem) if word.dotted or (unknown and len(word.stem) > 3) else ()
                if self.counts[word.stem] < 2 and not readings:
                    readings = self.corrected(word.stem)
                yield word._replace(readings=readings)

    def _completions(self, start: str) -> Stems:
        first, last = (bisect_left(self.vocabulary, bound) for bound in (start, start + "~"))
        longer = [word for word in self.vocabulary[first:last] if len(word) > len(start) + 1]
        return tuple(sorted(longer, key=lambda word: -self.counts[word])[:5])

    def _corrected(self, word: str) -> Stems:
        if len(word) < 6 or (word,) in self.cities:
            return ()
        options = set(_slips(word)) - {word}
        return tuple(sorted(filter(self.counts.get, options), key=lambda option: (-self.counts[option], option))[:2])

    def places(self, words: list[Word]) -> Places:
        found = Places(defaultdict(set), defaultdict(set), set())
        for start, word in enumerate(words):
            following = words[start + 1] if start + 1 < len(words) else None
            ends = not following or following.segment != word.segment or not following.written.istitle()
            if word.written in STATE_ABBREVIATIONS and start and ends:
                found.countries["united", "state"].add(start)
            if word.stem.isdigit() or len(word.stem) == 1 or word.written in STATE_CODES or word.stem in POSTAL:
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
