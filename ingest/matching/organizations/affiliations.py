"""Finds the names of known organisations in an affiliation string.

Names that claim the same words form one mention, and compete for it. A string may have several mentions.
"""

from collections import defaultdict
from collections.abc import Iterator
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


class Findings(NamedTuple):
    mention: int
    match: str
    wording: str
    spelled_alike: bool
    kind: str
    rarity: float
    nature: str
    before: str
    after: str
    city: str | None
    country: str | None
    rival: str | None
    company: bool
    others: str | None
    parent: str | None


COLUMNS = """mention integer, match varchar, wording varchar, spelled_alike boolean, kind varchar, rarity double,
    nature varchar, before varchar, after varchar, city varchar, country varchar, rival varchar, company boolean,
    others varchar, parent varchar"""


class Affiliation:
    def __init__(self, text: str, register: Register) -> None:
        self.register = register
        self.words = list(register.mend(split_affiliation(text)[:MOST_WORDS]))
        self.places = register.places(self.words)
        self.where: dict[str, list[int]] = defaultdict(list)
        for position, word in enumerate(self.words):
            self.where[word.stem].append(position)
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
        sightings = [found for name in self.register.names_sharing(set(self.where)) if (found := self._sight(name))]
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
            group = next((group for group in mentions if own.intersection(group[0].positions)), None)
            if group is None:
                mentions.append([sighting])
            elif len(group) < MOST_RIVALS:
                group.append(sighting)
        return mentions

    def _sight(self, name: Stems) -> Sighting | None:
        rarity = self.register.rarity
        present = [word for word in name if word in self.where]
        missing = tuple([word for word in name if word not in self.where])
        found, lost = sum(map(rarity, present)), sum(map(rarity, missing))
        if lost > 0.45 * found or len(missing) > 2:
            return None
        pivot = max(present, key=rarity)
        best = max(
            (self._around(name, present, missing, position, found - 1.5 * lost) for position in self.where[pivot]),
            key=lambda sighting: sighting.strength,
        )
        return best if best.gaps <= (2 if missing else 5) and len(set(best.positions)) == len(present) else None

    def _around(self, name: Stems, present: list[str], missing: Stems, pivot: int, strength: float) -> Sighting:
        """The sighting that takes each word from as near the pivot as it can."""
        offset = pivot - present.index(self.words[pivot].stem)
        segment = self.words[pivot].segment
        positions: list[int] = []
        for n, word in enumerate(present):
            free = [p for p in self.where[word] if p not in positions] or self.where[word]
            positions.append(min(free, key=lambda p: abs(p - offset - n) + 2 * (self.words[p].segment != segment)))
        gaps = sum(p not in positions for p in range(min(positions), max(positions)))
        segments = {self.words[p].segment for p in positions}
        # A name that takes some of a segment's words, and some of another's, is likely an accident.
        torn = len(segments) > 1 and any(
            word.segment in segments and p not in positions and p not in self.places.positions
            for p, word in enumerate(self.words)
        )
        strength *= 0.8 ** min(gaps, 3) * (0.6 if torn else 1) * (1 if positions == sorted(positions) else 0.85)
        return Sighting(name, tuple(positions), missing, gaps, round(strength, 6))

    def _describe(self, mention: int, sighting: Sighting, name: Name) -> Findings:
        positions = sorted(sighting.positions)
        written = " ".join(self.words[p].written for p in positions).lower()
        return Findings(
            mention,
            name.organization.id,
            self._wording(sighting),
            written == name.spelled,
            name.kind,
            sum(self.register.rarity(self.words[p].stem) for p in positions),
            self._nature(sighting),
            self._neighbour(positions[0], -1),
            self._neighbour(positions[-1], 1),
            self._place(name.organization.city, self.places.cities, sighting),
            self._place(name.organization.country, self.places.countries, sighting),
            _rival(sighting, self.mentions[mention][0]),
            name.by_country,
            self._others(mention),
            self._parent(name),
        )

    def _wording(self, sighting: Sighting) -> str:
        positions = list(sighting.positions)
        one_segment = len({self.words[p].segment for p in positions}) == 1
        if sighting.acronym:
            return "acronym" if len(sighting.acronym) > 3 else "short acronym"
        if sighting.missing:
            if sighting.gaps or not one_segment:
                return "scattered part"
            return "common word missing" if COMMON.issuperset(sighting.missing) else "word missing"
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

    def _whole_segments(self, positions: list[int]) -> bool:
        segments = {self.words[p].segment for p in positions}
        covered = self.places.positions.union(positions)
        return all(p in covered for p, word in enumerate(self.words) if word.segment in segments)

    def _nature(self, sighting: Sighting) -> str:
        stems = sighting.stems
        if self.places.positions.issuperset(sighting.positions):
            return "place"
        if stems[0] in UNITS or COMMON.issuperset(stems):
            return "unit"
        for body in ("hospital", "university"):
            if body in stems:
                return body
        if BODIES.intersection(stems):
            return "body"
        return "word" if len(stems) == 1 else "words"

    def _neighbour(self, edge: int, step: int) -> str:
        """What adjoins a name on one side."""
        position = edge + step
        if not 0 <= position < len(self.words) or self.words[position].segment != self.words[edge].segment:
            return "nothing"
        word = self.words[position]
        if self.words[max(edge, position)].after_small_word:
            return "of"
        if position in self.places.positions:
            return "place"
        if word.stem in BODIES:
            return "body"
        return "common" if word.stem in COMMON or self.register.counts[word.stem] > 300 else "rare"

    def _place(self, own: Stems, named: dict[Stems, set[int]], sighting: Sighting) -> str | None:
        elsewhere = [place for place, positions in named.items() if positions.difference(sighting.positions)]
        if not own or not elsewhere:
            return None
        if own in elsewhere:
            return "agrees"
        return None if own in named else "differs"

    def _others(self, mention: int) -> str | None:
        """Whether the string plainly names another organisation."""
        natures = {
            self._nature(anchor)
            for number, (anchor, *_) in enumerate(self.mentions)
            if number != mention and not (anchor.missing or anchor.gaps or anchor.acronym)
        }
        return next((nature for nature in ("university", "hospital", "body") if nature in natures), None)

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


def _rival(sighting: Sighting, anchor: Sighting) -> str | None:
    own, best = set(sighting.positions), set(anchor.positions)
    if sighting is anchor or (own == best and sighting.strength == anchor.strength):
        return None
    if own == best:
        return "closer"
    whole = not (anchor.missing or anchor.gaps)
    return ("longer" if own < best else "overlapping") if whole else "looser"
