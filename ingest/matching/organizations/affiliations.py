"""Finds the names of known organisations in an affiliation string.

Names that claim the same words form one mention, and compete for it. A string may have several mentions.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress
from operator import not_
from typing import NamedTuple

from ingest.matching.organizations.register import Name, Register, Stems
from ingest.matching.organizations.vocabulary import BODIES, COMMON, UNITS
from ingest.matching.organizations.wording import split_affiliation

MOST_WORDS = 200  # more is a whole list of affiliations or a biography, and only its start is read
MOST_RIVALS = 8


class Sighting(NamedTuple):
    """Where in the string a name's words are."""

    stems: Stems
    positions: tuple[int, ...]  # in the order of the name's words
    missing: tuple[str, ...]
    gaps: int
    strength: float
    acronym: str | None = None
    host: bool = False


class Findings(NamedTuple):
    mention: int
    match: str
    wording: str
    spelling: str
    kind: str
    rarity: float
    rarest: float
    lacking: float
    nature: str
    before: str
    after: str
    city: str | None
    country: str | None
    rival: str | None
    acronym_too: bool
    unpunctuated: bool
    company: bool
    namesakes: int
    others: str | None
    parent: str | None


COLUMNS = """mention integer, match varchar, wording varchar, spelling varchar, kind varchar, rarity double,
    rarest double, lacking double, nature varchar, before varchar, after varchar, city varchar, country varchar,
    rival varchar, acronym_too boolean, unpunctuated boolean, company boolean, namesakes integer, others varchar, parent varchar"""


class Affiliation:
    def __init__(self, text: str, register: Register) -> None:
        self.register = register
        self.words = list(register.mend(split_affiliation(text)[:MOST_WORDS]))
        self.places = register.places(self.words)
        self.where: dict[str, list[int]] = defaultdict(list)
        for position, word in enumerate(self.words):
            for reading in (word.stem, *word.readings):
                self.where[reading].append(position)
        self.mentions = self._mentions()

    def findings(self) -> Iterator[Findings]:
        for number, sightings in enumerate(self.mentions):
            for sighting in sightings:
                for name in self._names(sighting):
                    yield self._describe(number, sighting, name)

    def _names(self, sighting: Sighting) -> list[Name]:
        return self.register.acronyms[sighting.acronym] if sighting.acronym else self.register.names[sighting.stems]

    def _mentions(self) -> list[list[Sighting]]:
        """Groups the sightings around the strongest ones. The first of each group is its anchor."""
        sightings = [
            found
            for name in self.register.names_sharing({*self.where, *["university"] * ("school" in self.where)})
            if (found := self._sight(name))
        ]
        for position, word in enumerate(self.words):
            if (
                word.written in self.register.acronyms
                and len(word.written) > 1
                and position not in self.places.positions
            ):
                sightings.append(Sighting((word.stem,), (position,), (), 0, 3.0, word.written))
        mentions: list[list[Sighting]] = []
        for sighting in sorted(sightings, key=lambda s: (-s.strength, s.stems, s.positions, s.acronym or "")):
            own = set(sighting.positions)
            overlapping = [group for group in mentions if own.intersection(group[0].positions)]
            group = next((group for group in overlapping if not _is_host(sighting, group[0])), None)
            sighting = sighting._replace(host=bool(overlapping) and group is None)
            if group is None:
                mentions.append([sighting])
            elif len(group) < MOST_RIVALS:
                group.append(sighting)
        return mentions

    def _sight(self, name: Stems) -> Sighting | None:
        rarity = self.register.rarity
        there = [len(self.where.get(word, ())) > name[:n].count(word) for n, word in enumerate(name)]
        present = list(compress(name, there))
        missing = tuple(compress(name, map(not_, there)))
        found, lost = sum(map(rarity, present)), sum(map(rarity, missing))
        if lost > found or len(missing) > 3:
            return None
        pivot = max(present, key=rarity)
        strength = found * (found / (found + lost)) ** 2
        best = max(
            (self._around(name, present, missing, pivot, position, strength) for position in self.where[pivot]),
            key=lambda sighting: sighting.strength,
        )
        if missing == ("university",) and self._school_follows(max(best.positions)):
            return best
        if len(set(best.positions)) < len(present) or best.gaps > (2 if missing else 5):
            return None
        return best if lost <= 0.45 * found or (not best.gaps and self._whole_segments(best.positions)) else None

    def _around(
        self, name: Stems, present: list[str], missing: Stems, rarest: str, pivot: int, strength: float
    ) -> Sighting:
        """The sighting that takes each word from as near the pivot as it can."""
        offset = pivot - present.index(rarest)
        segment = self.words[pivot].segment
        positions: list[int] = []
        for n, word in enumerate(present):
            free = [p for p in self.where[word] if p not in positions] or self.where[word]
            positions.append(min(free, key=lambda p: abs(p - offset - n) + 2 * (self.words[p].segment != segment)))
        gaps = sum(p not in positions and len(self.words[p].stem) > 1 for p in range(min(positions), max(positions)))
        segments = {self.words[p].segment for p in positions}
        # A name that takes some of a segment's words, and some of another's, is likely an accident.
        torn = len(segments) > 1 and any(
            word.segment in segments and p not in positions and p not in self.places.positions
            for p, word in enumerate(self.words)
        )
        strength *= 0.8 ** min(gaps, 3) * (0.6 if torn else 1) * (1 if positions == sorted(positions) else 0.85)
        strength *= 0.9 ** sum(self.words[p].stem not in name and not self.words[p].dotted for p in positions)
        return Sighting(name, tuple(positions), missing, gaps, round(strength, 6))

    def _describe(self, mention: int, sighting: Sighting, name: Name) -> Findings:
        positions = sorted(sighting.positions)
        rarities = [self.register.rarity(word) for word in sighting.stems if word in self.where]
        return Findings(
            mention,
            name.organization.id,
            self._wording(sighting, name),
            self._spelling(sighting, name),
            name.kind,
            sum(rarities),
            max(rarities),
            sum(map(self.register.rarity, sighting.missing)) / sum(rarities),
            self._nature(sighting),
            self._neighbour(positions[0], -1),
            self._neighbour(positions[-1], 1),
            self._city(name, sighting),
            self._country(name, sighting),
            "university"
            if self._yields_to_university(sighting, mention)
            else _rival(sighting, self.mentions[mention][0]),
            not sighting.acronym and any(word.written in name.organization.acronyms for word in self.words),
            self.words[-1].segment == self.words[0].segment and len(self.words) > 7,
            name.by_country,
            len({other.organization.id for other in self._names(sighting)}),
            self._others(mention),
            self._parent(name),
        )

    def _yields_to_university(self, sighting: Sighting, mention: int) -> bool:
        rivals = (other for other in self.mentions[mention] if set(other.positions) < set(sighting.positions))
        return self._nature(sighting) == "school" and any(self._nature(other) == "university" for other in rivals)

    def _spelling(self, sighting: Sighting, name: Name) -> str:
        words, spelled = [self.words[p] for p in sighting.positions], name.spelled.split()
        unlike = [word for word in words if word.written.lower() not in spelled]
        if all(any(full.startswith(word.written.lower()) for full in spelled) for word in unlike):
            return "abbreviated" if unlike else "same"
        return "translated" if all(word.stem in sighting.stems for word in unlike) else "misspelt"

    def _wording(self, sighting: Sighting, name: Name) -> str:
        positions = list(sighting.positions)
        one_segment = len({self.words[p].segment for p in positions}) == 1
        if sighting.acronym:
            return "acronym" if len(sighting.acronym) > 3 else "short acronym"
        if sighting.missing:
            return "scattered part" if sighting.gaps or not one_segment else self._part(sighting, name)
        if sighting.gaps:
            if one_segment:
                return "words inserted"
            return "parts apart" if self._whole_segments(positions) else "scattered"
        if not one_segment:
            return (
                "across punctuation"
                if positions == sorted(positions) or self._whole_segments(positions)
                else "scattered"
            )
        if positions != sorted(positions):
            return "reordered"
        return "entire" if len(positions) == len(self.words) else "phrase"

    def _part(self, sighting: Sighting, name: Name) -> str:
        if sighting.missing == ("university",) and self._school_follows(max(sighting.positions)):
            return "school"
        if {*name.organization.city, *name.organization.country}.issuperset(sighting.missing):
            return "place missing"
        if list(sighting.positions) != sorted(sighting.positions):
            return "reordered part"
        if BODIES.intersection(sighting.missing) or "state" in sighting.missing:
            return "body missing"
        if sighting.stems[-len(sighting.missing) :] == sighting.missing:
            return "end missing"
        return "start missing" if sighting.stems[: len(sighting.missing)] == sighting.missing else "middle missing"

    def _school_follows(self, position: int) -> bool:
        """As in "Harvard Medical School" and "Yale School of Medicine"."""
        segment = self.words[position].segment
        return any(w.stem == "school" and w.segment == segment for w in self.words[position + 1 : position + 3])

    def _whole_segments(self, positions: Sequence[int]) -> bool:
        segments = {self.words[p].segment for p in positions}
        covered = self.places.positions.union(positions)
        return all(p in covered for p, word in enumerate(self.words) if word.segment in segments)

    def _nature(self, sighting: Sighting) -> str:
        stems = sighting.stems
        if sighting.acronym:
            return "acronym"
        if self.places.positions.issuperset(sighting.positions) and not self._school_follows(max(sighting.positions)):
            return "place"
        if stems[0] in ("department", "division", "faculty", "school", "section"):
            return "unit"
        if COMMON.issuperset(stems):
            return "national" if stems[0] in ("national", "american") else "unit"
        if "hospital" in stems or "clinic" in stems or ("medical" in stems and "center" in stems):
            return "hospital"
        if "school" in stems[1:] and ("medical" in stems or "university" in stems):
            return "school"
        for body in ("university", "laboratory", "academy", "college", "center", "institute"):
            if body in stems:
                return body
        if BODIES.intersection(stems):
            return "body"
        return "word" if len(stems) == 1 else "words"

    def _neighbour(self, edge: int, step: int) -> str:
        """What adjoins a name on one side."""
        position = edge + step
        if step > 0 and self.words[edge].before_legal_form:
            return "legal form"
        if not 0 <= position < len(self.words) or self.words[position].segment != self.words[edge].segment:
            return "nothing"
        word = self.words[position]
        if word.stem.isdigit() or (len(word.stem) == 1 and not position):
            return "nothing"
        if self.words[max(edge, position)].after_small_word:
            return "of a place" if position in self.places.positions else "of"
        if position in self.places.positions:
            return "place"
        if word.stem in ("corporation", "company"):
            return "legal form"
        following = [word.stem for word in self.words[position : position + 2]] if step > 0 else []
        if word.stem == "hospital" or following in (["medical", "center"], ["health", "science"]):
            return "hospital"
        if word.stem in UNITS or "school" in following or "college" in following:
            return "unit"
        if word.stem in BODIES:
            return "body"
        return "common" if word.stem in COMMON or self.register.counts[word.stem] > 300 else "rare"

    def _beside(self, named: dict[Stems, set[int]], sighting: Sighting) -> list[Stems]:
        return [place for place, positions in named.items() if positions.difference(sighting.positions)]

    def _city(self, name: Name, sighting: Sighting) -> str | None:
        own, beside = name.organization.city, self._beside(self.places.cities, sighting)
        if own in beside or any(set(city) <= set(sighting.stems) for city in beside):
            return "agrees"
        return "differs" if own and own not in self.places.cities and self._plain_cities(sighting) else None

    def _plain_cities(self, sighting: Sighting) -> list[Stems]:
        """The cities that stand in an address, and not in some name."""
        cities = self.places.cities
        ends = {city: max(cities[city]) for city in self._beside(cities, sighting)}
        return [c for c, end in ends.items() if self._whole_segments([end]) or end == len(self.words) - 1]

    def _country(self, name: Name, sighting: Sighting) -> str | None:
        own, beside = name.organization.country, self._beside(self.places.countries, sighting)
        if not own:
            return None
        if own in beside:
            return "agrees"
        implied = {country for city in self._plain_cities(sighting) for country in self.register.cities[city]}
        if own in implied:
            return None if beside else "implied"
        if own in self.places.countries:
            return None
        return "differs" if beside else "other implied" if implied else None

    def _others(self, mention: int) -> str | None:
        """Whether the string plainly names another organisation."""
        natures = {
            self._nature(anchor)
            for number, (anchor, *_) in enumerate(self.mentions)
            if number != mention and not (anchor.missing or anchor.gaps or anchor.acronym) and anchor.strength > 9
        }
        if "university" in natures:
            return "university"
        return "other" if natures - {"place", "unit", "word", "words"} else None

    def _parent(self, name: Name) -> str | None:
        unit = name.organization
        if not (unit.parent or unit.parent_id):
            return None
        above = {ancestor.id for ancestor in self.register.ancestors(unit)}
        for anchor, *_ in self.mentions:
            if not (anchor.missing or anchor.gaps) and any(n.organization.id in above for n in self._names(anchor)):
                return "named"
        text = " ".join(["", *(word.stem for word in self.words), ""])
        if unit.parent and f" {' '.join(unit.parent)} " in text:
            return "named"
        return "absent"


def _is_host(sighting: Sighting, anchor: Sighting) -> bool:
    """As Sichuan University is in "West China Hospital of Sichuan University", which names them both."""
    own, best = set(sighting.positions), set(anchor.positions)
    exact = not (sighting.missing or sighting.gaps or anchor.missing) and own < best and len(best - own) > 1
    rest = set(anchor.stems) - set(sighting.stems)
    return exact and bool(
        {"university", "academy"} & set(sighting.stems) and {"hospital", "institute", "laboratory"} & rest
    )


def _rival(sighting: Sighting, anchor: Sighting) -> str | None:
    if sighting.host:
        return "hosted"
    own, best = set(sighting.positions), set(anchor.positions)
    if sighting is anchor or (own == best and sighting.strength == anchor.strength):
        return None
    if own == best:
        return "closer"
    whole = not (anchor.missing or anchor.gaps)
    return ("longer" if own < best else "overlapping") if whole else "looser"
