"""Finds the names of known organisations in an affiliation string.

Names that claim the same words form one mention, and compete for it. A string may have several mentions.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ingest.matching.organizations.register import Name, Register, Stems
from ingest.matching.organizations.vocabulary import BODIES
from ingest.matching.organizations.wording import split_affiliation

MOST_WORDS = 200  # more is a whole list of affiliations or a biography, and only its start is read
MOST_RIVALS = 8
MOST_MISSING = 3  # words of a name
ACRONYM_STRENGTH = 3.0

Where = dict[str, list[int]]  # the positions of each stem


class Sighting(NamedTuple):
    """Where in the string a name's words are. `strength` only orders sightings; the model weighs them."""

    stems: Stems
    positions: tuple[int, ...]  # in the order of the name's words
    missing: Stems
    gaps: int
    strength: float
    acronym: str | None = None
    host: bool = False
    place_apart: bool = False  # the name's place is elsewhere in the string, and not among `positions`

    @property
    def complete(self) -> bool:
        return not (self.missing or self.gaps)

    @property
    def in_order(self) -> bool:
        return list(self.positions) == sorted(self.positions)

    def hosts(self, other: "Sighting") -> bool:
        """As Sichuan University does in "West China Hospital of Sichuan University", which names them both."""
        inside = set(self.positions) < set(other.positions) and len(other.positions) > len(self.positions) + 1
        is_host = {"university", "academy"}.intersection(self.stems)
        is_guest = {"hospital", "institute", "laboratory"}.intersection(other.stems).difference(self.stems)
        return bool(self.complete and not other.missing and inside and is_host and is_guest)


class Affiliation:
    """A string's words, places and `mentions`. The first sighting of each mention is its strongest, the anchor."""

    def __init__(self, text: str, register: Register) -> None:
        self.register = register
        self.words = list(register.mend(split_affiliation(text)[:MOST_WORDS]))
        self.places = register.places(self.words)
        self.where: Where = defaultdict(list)
        self.in_segment: dict[int, Where] = defaultdict(lambda: defaultdict(list))
        self.off_address: dict[int, set[int]] = defaultdict(set)  # each segment's words that are no place or number
        for position, word in enumerate(self.words):
            if position not in self.places.positions:
                self.off_address[word.segment].add(position)
            for reading in (word.stem, *word.readings):
                self.where[reading].append(position)
                self.in_segment[word.segment][reading].append(position)
        self.mentions: list[list[Sighting]] = []
        for sighting in sorted(self._without_long_forms(list(self._sightings())), key=self._precedence):
            self._add(sighting)

    def names(self, sighting: Sighting) -> list[Name]:
        return self.register.acronyms[sighting.acronym] if sighting.acronym else self.register.names[sighting.stems]

    def segments(self, positions: Sequence[int]) -> set[int]:
        return {self.words[position].segment for position in positions}

    def fills_segments(self, positions: Sequence[int]) -> bool:
        """Whether, between the punctuation around these words, there is nothing else but places and numbers."""
        return all(self.off_address[segment].issubset(positions) for segment in self.segments(positions))

    def school_follows(self, sighting: Sighting) -> bool:
        last = max(sighting.positions)
        return any(
            w.stem == "school" and w.segment == self.words[last].segment for w in self.words[last + 1 : last + 3]
        )

    def names_its_school(self, sighting: Sighting) -> bool:
        """As "Yale School of Medicine" does for Yale University."""
        return sighting.missing == sighting.stems[-1:] == ("university",) and self.school_follows(sighting)

    def _sightings(self) -> Iterator[Sighting]:
        words = set(self.where)
        rarity = defaultdict(float, {word: self.register.rarity(word) for word in words})  # 0 for any other word
        for name in self.register.names_sharing(words | {"university"} if "school" in words else words):
            # A sighting needs half of a name. Most share only two common words, and this spares looking for them.
            if sum(map(rarity.__getitem__, name)) > 0.499 * self.register.total_rarity(name):
                yield from self._sight_whole_and_parts(name)
        for n, word in enumerate(self.words):
            if n not in self.places.positions and (acronym := self.register.acronym_for(word)):
                yield Sighting((word.stem,), (n,), (), 0, ACRONYM_STRENGTH, acronym)

    def _without_long_forms(self, sightings: list[Sighting]) -> Iterator[Sighting]:
        """An alias such as "Peat Laboratory, Fenland University" would hide that the string names two organisations."""
        plain = [s for s in sightings if s.complete and s.in_order and len(self.segments(s.positions)) == 1]
        return (s for s in sightings if len(self.segments(s.positions)) == 1 or not self._is_long_form(s, plain))

    def _is_long_form(self, sighting: Sighting, plain: list[Sighting]) -> bool:
        """Whether it holds both a shorter name of the same organisation and another one's name."""
        inside = [s for s in plain if set(s.positions) < set(sighting.positions) and len(s.positions) > 1]
        ids = {name.organization.id for name in self.names(sighting)}
        own = {n for s in inside if any(name.organization.id in ids for name in self.names(s)) for n in s.positions}
        return bool(own) and any(own.isdisjoint(s.positions) for s in inside)

    def _precedence(self, sighting: Sighting) -> tuple[object, ...]:
        """A loose sighting comes last, or it would draw two plain names into one mention."""
        straddles = len(self.segments(sighting.positions)) > 1
        loose = sighting.gaps or (straddles and (sighting.missing or not self.fills_segments(sighting.positions)))
        return bool(loose), -sighting.strength, sighting.stems, sighting.positions, sighting.acronym or ""

    def _add(self, sighting: Sighting) -> None:
        overlapping = [rivals for rivals in self.mentions if set(sighting.positions) & set(rivals[0].positions)]
        rivals = next((rivals for rivals in overlapping if not sighting.hosts(rivals[0])), None)
        if rivals is None:
            self.mentions.append([sighting._replace(host=bool(overlapping))])
        elif len(rivals) < MOST_RIVALS or not sighting.missing:
            rivals.append(sighting)

    def _sight_whole_and_parts(self, name: Stems) -> Iterator[Sighting]:
        """A name whose words lie far apart may be there without its place, or without some other words."""
        sighting = self._sight(name, self.where)
        if sighting:
            yield sighting
        if all(word in self.where for word in name) and not (sighting and sighting.complete):
            yield from self._sight_beside_place(name)
            rarest = max(name, key=self.register.rarity)
            for segment in self.segments(self.where[rarest]):
                if part := self._sight(name, self.in_segment[segment]):
                    yield part

    def _sight_beside_place(self, name: Stems) -> Iterator[Sighting]:
        """As in "University of Maryland School of Medicine, Baltimore"."""
        for place in [*self.places.cities, *self.places.countries]:
            rest = tuple(word for word in name if word not in place)
            if name not in (rest + place, place + rest):
                continue
            if len(rest) > 1 and (core := self._sight(rest, self.where)) and core.complete and core.in_order:
                yield core._replace(stems=name, strength=core.strength + 1, place_apart=True)

    def _sight(self, name: Stems, where: Where) -> Sighting | None:
        present: list[str] = []
        missing: list[str] = []
        for word in name:
            (present if len(where.get(word, ())) > present.count(word) else missing).append(word)
        found, lost = (sum(map(self.register.rarity, words)) for words in (present, missing))
        if lost > found or len(missing) > MOST_MISSING:
            return None
        rarest = max(present, key=self.register.rarity)
        unplaced = Sighting(name, (), tuple(missing), 0, found * (found / (found + lost)) ** 2)
        most_gaps = 2 if missing else 5
        options = dict.fromkeys(self._nearest(present, rarest, pivot, where) for pivot in where[rarest])
        # Words that lie too far apart to be this name are not worth weighing.
        if min(self._gaps(positions) for positions in options) > most_gaps:
            return None
        placed = (self._place(unplaced, positions) for positions in options)
        best = max(placed, key=lambda sighting: (sighting.strength, self.fills_segments(sighting.positions)))
        if len(set(best.positions)) < len(present) or best.gaps > most_gaps:
            return None
        stands_alone = not best.gaps and self.fills_segments(best.positions)
        return best if lost <= 0.45 * found or stands_alone or self.names_its_school(best) else None

    def _nearest(self, words: list[str], rarest: str, pivot: int, where: Where) -> tuple[int, ...]:
        """A position for each word, as near as can be to where it belongs when the rarest one is at `pivot`."""
        start, segment = pivot - words.index(rarest), self.words[pivot].segment
        positions: list[int] = []
        for expected, word in enumerate(words, start):
            if len(where[word]) == 1:
                positions.append(where[word][0])
                continue
            free = [n for n in where[word] if n not in positions] or where[word]
            positions.append(min(free, key=lambda n: abs(n - expected) + 2 * (self.words[n].segment != segment)))
        return tuple(positions)

    def _runs_into_address(self, positions: tuple[int, ...]) -> bool:
        """As "University Ely" does in "Fenland University Ely UK"."""
        first, last = positions[0], positions[-1]
        if not (first and last == first + 1 and self.words[first].stem in BODIES and last in self.places.positions):
            return False
        return len(self.segments([first - 1, last])) == 1 and not (self.words[first].joint or self.words[last].joint)

    def _gaps(self, positions: tuple[int, ...]) -> int:
        between = range(min(positions), max(positions))
        return len([n for n in between if n not in positions and len(self.words[n].stem) > 1])

    def _place(self, sighting: Sighting, positions: tuple[int, ...]) -> Sighting:
        gaps = self._gaps(positions)
        guesses = sum(self.words[n].stem not in sighting.stems and not self.words[n].dotted for n in positions)
        # A name that takes some words of one segment and some of another is likely an accident.
        torn = len(self.segments(positions)) > 1 and not self.fills_segments(positions)
        reordered = list(positions) != sorted(positions)
        torn = torn or self._runs_into_address(positions)
        strength = sighting.strength * 0.8 ** min(gaps, 3) * 0.9**guesses * 0.6**torn * 0.85**reordered
        return Sighting(sighting.stems, positions, sighting.missing, gaps, round(strength, 6))
