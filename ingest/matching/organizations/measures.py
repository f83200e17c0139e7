"""Counts and sizes that describe a candidate in an affiliation string. Only the reranker reads them.

None may tell whether the register gives a city for the candidate. That says how the register was put together.
"""

from typing import NamedTuple

from ingest.matching.organizations.mentions import Affiliation, Sighting
from ingest.matching.organizations.register import Name
from ingest.matching.organizations.vocabulary import BODIES, COMMON

FAR = 30  # words; also the distance to a place that the text does not name
BEHIND = 10  # words added to the distance of a place before the name, which is more likely another organisation's


class Measures(NamedTuple):
    """`features.py` says in words what each means."""

    based_in: str
    first_word: int
    last_word: int
    words_found: int
    own_words: int
    place_words: int
    rarest_missing: float
    name_length: int
    name_frequency: int
    words_before: int
    rarest_leftover: float
    bodies_leftover: int
    parts_before: int
    parts_after: int
    text_words: int
    city_distance: int
    country_distance: int
    countries_named: int
    acronym_renown: int
    word_renown: int
    register_size: int


SQL_TYPES = {str: "varchar", int: "integer", float: "double"}
COLUMNS = ", ".join(f"{name} {SQL_TYPES[kind]}" for name, kind in Measures.__annotations__.items())


def measure(text: Affiliation, sighting: Sighting, name: Name) -> Measures:
    words, places, register, known = text.words, text.places, text.register, name.organization
    first, last = min(sighting.positions), max(sighting.positions)
    segments = text.segments(sighting.positions)
    leftover = [n for segment in segments for n in text.off_address[segment] if n not in sighting.positions]
    return Measures(
        based_in=" ".join(known.country),
        first_word=first,
        last_word=last,
        words_found=len(sighting.positions),
        own_words=sum(n not in places.positions and words[n].stem not in COMMON for n in sighting.positions),
        place_words=len(places.positions.intersection(sighting.positions)),
        rarest_missing=max(map(register.rarity, sighting.missing), default=0),
        name_length=len(known.name) - len(sighting.stems),
        name_frequency=min(register.counts[word] for word in known.name or sighting.stems),
        words_before=sum(n < first for n in leftover),
        rarest_leftover=max((register.rarity(words[n].stem) for n in leftover), default=0),
        bodies_leftover=sum(words[n].stem in BODIES for n in leftover),
        parts_before=sum(segment < words[first].segment for segment in text.in_segment),
        parts_after=sum(segment > words[last].segment for segment in text.in_segment),
        text_words=len(words),
        city_distance=_distance(sighting, places.cities.get(known.city, set())),
        country_distance=_distance(sighting, places.countries.get(known.country, set())),
        countries_named=len(places.countries),
        acronym_renown=max((register.renown(register.stems(a), known.country) for a in known.acronyms), default=0),
        word_renown=register.renown((max(sighting.stems, key=register.rarity),), known.country),
        register_size=len(register.by_id),
    )


def _distance(sighting: Sighting, place: set[int]) -> int:
    first, last = min(sighting.positions), max(sighting.positions)
    return min([FAR, *(n - last if n > last else BEHIND + first - n for n in place.difference(sighting.positions))])
