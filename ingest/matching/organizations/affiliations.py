"""Describes each candidate in an affiliation string, in the terms that the model weighs."""

from collections.abc import Iterator
from typing import NamedTuple

from ingest.matching.organizations.measures import Measures, measure
from ingest.matching.organizations.mentions import Affiliation, Sighting
from ingest.matching.organizations.register import Name, Stems
from ingest.matching.organizations.vocabulary import BODIES, COMMON, UNITS

SCHOOL_WORDS = {"school", "medical", "law", "business"}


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
    bearers: int
    renown: int
    little_else: bool


COLUMNS = """mention integer, match varchar, wording varchar, spelling varchar, kind varchar, rarity double,
    rarest double, lacking double, nature varchar, before varchar, after varchar, city varchar, country varchar,
    rival varchar, acronym_too boolean, unpunctuated boolean, company boolean, namesakes integer,
    others varchar, parent varchar, bearers integer, renown integer, little_else boolean"""


def describe_candidates(text: Affiliation) -> Iterator[tuple[Findings, Measures]]:
    for mention, sightings in enumerate(text.mentions):
        others = _others(text, mention)
        for sighting in sightings:
            for name in text.names(sighting):
                yield _describe(text, mention, sighting, name, others), measure(text, sighting, name)


def _describe(text: Affiliation, mention: int, sighting: Sighting, name: Name, others: str | None) -> Findings:
    present = tuple(word for word in sighting.stems if word not in sighting.missing)
    rarities = [text.register.rarity(word) for word in sighting.stems if word in text.where]
    return Findings(
        mention=mention,
        match=name.organization.id,
        wording=_wording(text, sighting, name),
        spelling=_spelling(text, sighting, name),
        kind=_kind(text, sighting, name),
        rarity=sum(rarities),
        rarest=max(rarities),
        lacking=sum(map(text.register.rarity, sighting.missing)) / sum(rarities),
        nature=_nature(text, sighting),
        before=_neighbour(text, min(sighting.positions), -1),
        after=_neighbour(text, max(sighting.positions), 1),
        city=_city(text, name, sighting),
        country=_country(text, name, sighting),
        rival=_rival(text, sighting, text.mentions[mention]),
        acronym_too=not sighting.acronym and any(word.written in name.organization.acronyms for word in text.words),
        unpunctuated=text.words[-1].segment == text.words[0].segment and len(text.words) > 7,
        company=name.by_country,
        namesakes=len({other.organization.id for other in text.names(sighting)}),
        others=others,
        parent=_parent(text, name),
        bearers=0 if sighting.acronym else len(text.register.bearers(present)),
        renown=text.register.renown(name.organization.name, name.organization.country),
        little_else=len(text.words) - len(text.places.positions | set(sighting.positions)) < 2,
    )


def _kind(text: Affiliation, sighting: Sighting, name: Name) -> str:
    if len(text.names(sighting)) == 1:
        return name.kind
    owners = {
        other.organization.id
        for other in text.names(sighting)
        if other.kind == "name" and other.spelled == name.spelled
    }
    return "another's name" if owners and name.organization.id not in owners else name.kind


def _wording(text: Affiliation, sighting: Sighting, name: Name) -> str:
    one_segment = len(text.segments(sighting.positions)) == 1
    if sighting.acronym or len("".join(sighting.stems)) < 3:
        return "acronym" if len(sighting.acronym or "") > 3 else "short acronym"
    if sighting.place_apart:
        return "place apart"
    if sighting.missing:
        return "scattered part" if sighting.gaps or not one_segment else _part(text, sighting, name)
    if not one_segment:
        if text.fills_segments(sighting.positions):
            return "parts apart" if sighting.gaps else "across punctuation"
        return "across punctuation" if sighting.in_order and not sighting.gaps else "scattered"
    if sighting.gaps:
        return "words inserted"
    if not sighting.in_order:
        return "reordered"
    return "entire" if len(sighting.positions) == len(text.words) else "phrase"


def _spelling(text: Affiliation, sighting: Sighting, name: Name) -> str:
    words, spelled = [text.words[p] for p in sighting.positions], name.spelled.split()
    unlike = [word for word in words if word.written.lower() not in spelled]
    if all(any(full.startswith(word.written.lower()) for full in spelled) for word in unlike):
        guessed = any(word.stem not in sighting.stems for word in unlike)
        return "cut short" if guessed else "abbreviated" if unlike else "same"
    return "translated" if all(word.stem in sighting.stems for word in unlike) else "misspelt"


def _part(text: Affiliation, sighting: Sighting, name: Name) -> str:
    if text.names_its_school(sighting):
        return "school"
    if {*name.organization.city, *name.organization.country}.issuperset(sighting.missing):
        return "place missing"
    if not sighting.in_order:
        return "reordered part"
    if BODIES.intersection(sighting.missing) or "state" in sighting.missing:
        return "body missing"
    if sighting.stems[-len(sighting.missing) :] == sighting.missing:
        return "end missing"
    return "start missing" if sighting.stems[: len(sighting.missing)] == sighting.missing else "middle missing"


def _nature(text: Affiliation, sighting: Sighting) -> str:
    stems = sighting.stems
    if sighting.acronym:
        return "acronym"
    if text.places.positions.issuperset(sighting.positions) and not text.school_follows(sighting):
        return "place"
    if stems[0] in ("department", "division", "faculty", "school", "section"):
        return "unit"
    if COMMON.issuperset(stems):
        if "university" in stems or "polytechnic" in stems or "national" in stems[1:]:
            return "plain"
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


def _neighbour(text: Affiliation, edge: int, step: int) -> str:
    """What adjoins a name on one side."""
    position = edge + step
    if step > 0 and text.words[edge].before_legal_form:
        return "legal form"
    if not 0 <= position < len(text.words) or text.words[position].segment != text.words[edge].segment:
        return "nothing"
    word = text.words[position]
    if word.stem.isdigit() or (len(word.stem) == 1 and not position):
        return "nothing"
    joint = text.words[max(edge, position)].joint
    if joint:
        return "of a place" if joint == "of" and position in text.places.positions else joint
    if position in text.places.positions:
        return "place"
    if step < 0 and any(w.stem in UNITS and w.segment == word.segment for w in text.words[:position]):
        return "department"
    if any(
        position in a.positions and edge not in a.positions
        for a, *_ in text.mentions
        if a.complete and len(a.positions) > 1
    ):
        return "name"
    return _kind_of_word(text, position, step)


def _kind_of_word(text: Affiliation, position: int, step: int) -> str:
    word = text.words[position]
    if word.stem in ("corporation", "company"):
        return "legal form"
    following = [word.stem for word in text.words[position : position + 2]] if step > 0 else []
    if word.stem == "hospital" or following in (["medical", "center"], ["health", "science"]):
        return "hospital"
    if word.stem in UNITS or "school" in following or "college" in following:
        return "unit"
    if word.stem in BODIES:
        return "body"
    return "common" if word.stem in COMMON or text.register.counts[word.stem] > 300 else "rare"


def _beside(text: Affiliation, named: dict[Stems, set[int]], sighting: Sighting) -> list[Stems]:
    return [place for place, positions in named.items() if positions.difference(sighting.positions)]


def _city(text: Affiliation, name: Name, sighting: Sighting) -> str | None:
    own, beside = name.organization.city, _beside(text, text.places.cities, sighting)
    if text.names_its_school(sighting) and own not in beside:
        return None  # a medical school is often in another town
    if own in beside or any(set(city) <= set(sighting.stems) for city in beside):
        return "agrees"
    return "differs" if own and own not in text.places.cities and _plain_cities(text, sighting) else None


def _plain_cities(text: Affiliation, sighting: Sighting) -> list[Stems]:
    """The cities that stand in an address, and not in some name."""
    cities = text.places.cities
    ends = {city: max(cities[city]) for city in _beside(text, cities, sighting)}
    return [c for c, end in ends.items() if text.fills_segments([end]) or end == len(text.words) - 1]


def _country(text: Affiliation, name: Name, sighting: Sighting) -> str | None:
    own, beside = name.organization.country, _beside(text, text.places.countries, sighting)
    if not own:
        return None
    if own in beside:
        return "agrees"
    implied = {country for city in _plain_cities(text, sighting) for country in text.register.cities[city]}
    if own in implied:
        return None if beside else "implied"
    # In a list of affiliations, a place belongs to the name before it.
    followed = any(max(positions) > min(sighting.positions) for positions in text.places.countries.values())
    if own in text.places.countries or (beside and not followed):
        return None
    return "differs" if beside else "other implied" if implied else None


def _others(text: Affiliation, mention: int) -> str | None:
    """Whether the string plainly names another organisation."""
    natures = {
        _nature(text, anchor)
        for number, (anchor, *_) in enumerate(text.mentions)
        if number != mention and anchor.complete and anchor.strength > 9
    }
    if "university" in natures:
        return "university"
    return "other" if natures - {"place", "unit", "word", "words"} else None


def _rival(text: Affiliation, sighting: Sighting, rivals: list[Sighting]) -> str | None:
    """How the sighting stands to the others of its mention."""
    anchor = rivals[0]
    own, best = set(sighting.positions), set(anchor.positions)
    # A school that is named only after its university and its subject counts as the university.
    university = {"university", *sighting.stems} - SCHOOL_WORDS
    if _nature(text, sighting) == "school" and any(
        set(other.stems) == university and (not other.missing or text.names_its_school(other)) for other in rivals
    ):
        return "university"
    if sighting.host:
        return "hosted"
    if own == best:
        return None if sighting.strength == anchor.strength else "closer"
    if own > best:
        return "shorter"
    return ("longer" if own < best else "overlapping") if anchor.complete else "looser"


def _parent(text: Affiliation, name: Name) -> str | None:
    """For a unit with a parent: whether the string names an organisation above it."""
    unit = name.organization
    if not (unit.parent or unit.parent_id):
        return None
    above = {ancestor.id for ancestor in text.register.ancestors(unit)}
    plain = (anchor for anchor, *_ in text.mentions if anchor.complete and anchor.in_order)
    if any(other.organization.id in above for anchor in plain for other in text.names(anchor)):
        return "named"
    stems = " ".join(word.stem for word in text.words)
    return "named" if unit.parent and f" {' '.join(unit.parent)} " in f" {stems} " else "absent"
