"""Judges whether a record describes a key's holder, from their marks alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum
from functools import cached_property

from ingest.identity.keys.marks import DATES, KEY_SUFFIX, NAME_PARTS, OWN_NUMBERS, UNKNOWN, Marks
from ingest.matching.names import read_family, read_given
from ingest.model.shapes.model import Kind

TELLING = 10  # an identifier or a name outweighs so many other fields
RENAMING_BITS = 10  # what must stay the same, by its rarity, for a new name and address to be the same person's
CORRECTED_YEARS = 2  # under another key, a start that moves further is that of another position
# Words that say what sort of thing it is, and not which one.
COMMON_WORDS = """a an and at by de der des du for from in la of on the to und with centre center college department
    dept division faculty group institute journal lab laboratory office program programme school unit
    university""".split()  # noqa: SIM905


class Fit(Enum):
    SURE = "the same, whatever its key"
    LIKELY = "the same, if it has the holder's key"
    DOUBTFUL = "a question, if it has the holder's key"
    UNKNOWN = "it cannot be told until a reference is resolved"
    OTHER = "another thing"


class Likeness(Enum):
    SAME = 2
    SIMILAR = 1
    MISSING = 0
    UNLIKE = -1


@dataclass
class Pair:
    """`rarity` gives the bits of evidence in an unchanged field."""

    kind: Kind
    now: Marks
    before: Marks
    rarity: Callable[[str], float]

    @cached_property
    def agreeing(self) -> set[str]:
        return {field for field in self.now.keys() & self.before.keys() if self._agrees(field)}

    @cached_property
    def differing(self) -> set[str]:
        compared = (self.now.keys() & self.before.keys()) - self.agreeing
        return {field for field in compared if not field.endswith(KEY_SUFFIX)}

    def _agrees(self, field: str) -> bool:
        now, before = self.now[field], self.before[field]
        if field in DATES:
            return min(now).startswith(min(before)) or min(before).startswith(min(now))
        return 2 * len(now & before) > min(len(now), len(before))

    @cached_property
    def likeness(self) -> int:
        """Ranks the holders that a record could describe."""
        telling = {*self.kind.identifiers, *self.kind.joins, *OWN_NUMBERS, *NAME_PARTS, self.kind.caption_field}
        weights = {field: TELLING if field in telling else 1 for field in self.agreeing | self.differing}
        return sum(weight if field in self.agreeing else -weight for field, weight in weights.items())

    @cached_property
    def fit(self) -> Fit:
        if self.now == self.before and not any(UNKNOWN in values for values in self.now.values()):
            return Fit.SURE if self.is_named else Fit.LIKELY
        if self.kind.joins:
            return _role(self)
        return _person(self) if self.kind.name == "people" else _thing(self)

    def may_be_changed(self) -> bool:
        """Whether, with no key in common, it could be the holder after a correction or a marriage."""
        if self.kind.name == "people":
            is_married = "given_name" in self.agreeing and "family_name" in self.differing
            return is_married and self.fit is not Fit.OTHER and self.differing <= {"family_name", "email"}
        if self.kind.joins:
            years = [
                int(min(marks[day])[:4])
                for day in self.differing & {"start", "date"}
                for marks in (self.now, self.before)
            ]
            is_near = not years or max(years) - min(years) <= CORRECTED_YEARS
            return is_near and self.fit is Fit.LIKELY and self.agreeing.issuperset(self.kind.joins)
        caption = self.kind.caption_field
        is_slip = self.compare(caption, _spelling_of_title) is Likeness.SAME
        return is_slip and self.differing == {caption} and self.fit is Fit.LIKELY

    @property
    def is_named(self) -> bool:
        """A record that only adds a phone number, say, tells nothing of whose it is."""
        names = {"family_name", self.kind.caption_field, *self.kind.identifiers, *self.kind.joins, *OWN_NUMBERS}
        return not names.isdisjoint(self.now)

    def same(self, fields: Iterable[str]) -> bool | None:
        """True if any of the fields agrees, and None if none can be compared."""
        return bool(self.agreeing.intersection(fields)) or (False if self.differing.intersection(fields) else None)

    def compare(self, field: str, likeness: Callable[[str, str], Likeness]) -> Likeness:
        pairs = [likeness(one, other) for one in self.now.get(field, ()) for other in self.before.get(field, ())]
        return max(pairs, key=lambda found: found.value, default=Likeness.MISSING)


def _person(pair: Pair) -> Fit:
    family, given = pair.compare("family_name", _family_likeness), pair.compare("given_name", _given_likeness)
    now, before = pair.now, pair.before
    if now.get("family_name") == before.get("given_name") and now.get("given_name") == before.get("family_name"):
        family = given = Likeness.SAME if "family_name" in now else Likeness.MISSING
    identifier, email = pair.same([*pair.kind.identifiers, "iri"]), pair.same(["email"])
    unlike = [family, given].count(Likeness.UNLIKE)
    if identifier or (email and identifier is None and unlike < 2):
        return Fit.SURE if unlike < 2 else Fit.LIKELY
    if identifier is False and not email:
        return Fit.OTHER if unlike else Fit.DOUBTFUL if email is False else Fit.LIKELY
    if unlike == 2:
        # Successors inherit a post's address or telephone, so these leave it open.
        return Fit.DOUBTFUL if email or pair.same(["phone", "urls", "other_emails", "overview"]) else Fit.OTHER
    if email is False and now.get("suffix") != before.get("suffix"):  # a father and a son
        return Fit.DOUBTFUL
    opposed = email is False or pair.compare("middle_name", _given_likeness) is Likeness.UNLIKE
    if {family, given} <= {Likeness.SAME, Likeness.MISSING}:
        if {"family_name", "given_name"} <= pair.agreeing and identifier is None and not opposed:
            return Fit.SURE
        # An address changes, but seldom along with most else.
        others = pair.differing - {"email", "given_name", "family_name"}
        return Fit.DOUBTFUL if opposed and (len(others) > 2 or "middle_name" in others) else Fit.LIKELY
    return _renamed(pair, given, unlike)


def _renamed(pair: Pair, given: Likeness, unlike: int) -> Fit:
    """Half of the name has changed: a marriage or a correction, or else a newcomer who shares the other half."""
    others = pair.differing - {"given_name", "family_name"}
    if given is Likeness.UNLIKE or (unlike and given is not Likeness.SAME):
        return Fit.DOUBTFUL
    if not others or pair.same(["email"]):
        return Fit.LIKELY
    bits = sum(map(pair.rarity, pair.agreeing - {"family_name"})) - 3 * len(others - {"email"})
    return Fit.LIKELY if bits >= RENAMING_BITS else Fit.DOUBTFUL


def _thing(pair: Pair) -> Fit:
    caption, numbers = pair.kind.caption_field, {*pair.kind.identifiers, "local_number", "award_number", "iri"}
    name, identifier = pair.compare(caption, _title_likeness), pair.same(numbers)
    agreeing, differing = (len(fields - numbers - {caption, "type"}) for fields in (pair.agreeing, pair.differing))
    mostly_other = differing > max(agreeing, 1)
    if identifier:  # a book's chapters share one
        is_other = name is Likeness.UNLIKE and mostly_other
        return Fit.DOUBTFUL if is_other else Fit.LIKELY if name is Likeness.UNLIKE else Fit.SURE
    if name is Likeness.SAME and caption in pair.agreeing:
        if identifier is False:
            return Fit.DOUBTFUL if differing > agreeing or "start" in pair.differing else Fit.LIKELY
        return Fit.DOUBTFUL if mostly_other else Fit.LIKELY if differing and differing >= agreeing else Fit.SURE
    if name is Likeness.UNLIKE:
        if identifier is False or mostly_other or (differing and "authors" in pair.differing):
            return Fit.OTHER
        return Fit.LIKELY if agreeing > 4 and not differing else Fit.DOUBTFUL
    if name is Likeness.SIMILAR and (identifier is False or differing):
        return Fit.OTHER if mostly_other and identifier is False else Fit.DOUBTFUL
    return Fit.DOUBTFUL if mostly_other and name is Likeness.SAME else Fit.LIKELY


def _role(pair: Pair) -> Fit:
    """A position or the like. It is never another person's, and one correction at a time leaves it the same."""
    person, place = pair.kind.joins
    if any(UNKNOWN in pair.now.get(field, ()) for field in (person, place)) and person not in pair.agreeing:
        return Fit.UNKNOWN if UNKNOWN in pair.now.get(person, ()) else Fit.OTHER
    changed = pair.differing & {place, "title", "degree", "start", "date"}
    if person in pair.differing or len(changed) > 1:
        return Fit.OTHER
    if UNKNOWN in pair.now.get(place, ()):
        return Fit.LIKELY
    if place in changed:  # units are reorganised, but another course or prize is another matter
        is_moved = place == "organization" and "start" in pair.agreeing
        return Fit.LIKELY if is_moved else Fit.OTHER
    if "start" in changed:
        ends_before = _ends_before(pair.before, pair.now) or _ends_before(pair.now, pair.before)
        return Fit.OTHER if ends_before else Fit.LIKELY
    return Fit.SURE if not changed and {person, place} <= pair.agreeing else Fit.LIKELY


def _ends_before(one: Marks, other: Marks) -> bool:
    return "end" in one and max(one["end"]) <= min(other["start"])


def _family_likeness(one: str, other: str) -> Likeness:
    a, b = read_family(one), read_family(other)
    if a.family == b.family or not set(a.family_keys).isdisjoint(b.family_keys):
        return Likeness.SAME
    return _spelling(a.family or "", b.family or "")


def _given_likeness(one: str, other: str) -> Likeness:
    a, b = read_given(one), read_given(other)
    if not (a.first and b.first):
        return Likeness.MISSING
    if a.first_keys[0] in b.first_keys or b.first_keys[0] in a.first_keys or a.first == b.middle or b.first == a.middle:
        return Likeness.SAME
    if not (a.is_full and b.is_full):
        return Likeness.SAME if a.first[0] == b.first[0] else Likeness.UNLIKE
    return (
        Likeness.SIMILAR if a.first.startswith(b.first) or b.first.startswith(a.first) else _spelling(a.first, b.first)
    )


def _spelling(one: str, other: str) -> Likeness:
    return Likeness.SIMILAR if SequenceMatcher(None, one, other).ratio() >= 0.75 else Likeness.UNLIKE


def _title_likeness(one: str, other: str) -> Likeness:
    """The same if one has all the other's words, but for slips. Similar if most, and three, are shared."""
    if one == other:
        return Likeness.SAME
    shorter, longer = sorted((_words(one), _words(other)), key=lambda words: (len(words), words))
    found = sum(word in longer or any(_is_slip(word, each) for each in longer) for word in shorter)
    if found == len(shorter):
        return Likeness.SAME
    return Likeness.SIMILAR if found > max(len(shorter) / 2, 2) else Likeness.UNLIKE


def _spelling_of_title(one: str, other: str) -> Likeness:
    is_alike = len(_words(one)) == len(_words(other))
    return _title_likeness(one, other) if is_alike else Likeness.UNLIKE


def _words(title: str) -> list[str]:
    words = title.split()[:60]
    return [word for word in words if word not in COMMON_WORDS] or words


def _is_slip(one: str, other: str) -> bool:
    if not (one.isalpha() and other.isalpha()) or min(len(one), len(other)) < 4 or one[0] != other[0]:
        return False
    return one.startswith(other) or other.startswith(one) or SequenceMatcher(None, one, other).ratio() >= 0.8
