"""Compares an organisation's own name, as in a feed or a funder column, with the known ones."""

from collections.abc import Iterator
from typing import NamedTuple

from ingest.matching.organizations.register import Name, Register, Stems
from ingest.matching.organizations.short_forms import ShortForms
from ingest.matching.organizations.vocabulary import BODIES, COMMON, UNITS, US_STATES, stem
from ingest.matching.organizations.wording import BRACKETED_END, is_acronym_of, spelling, split_affiliation, stems

STATES = {state[:2].lower(): stems(state[3:]) for state in US_STATES}
DISPENSABLE = {"corporation", "company", "united", "state", "us", "usa"}
LONGEST_ADDRESS = 12  # words
PLAIN = {"same", "alias", "abbreviated", "acronym"}  # beside such a reading, a text is not taken for a short form


class Findings(NamedTuple):
    match: str
    own_name: str
    parent: str | None
    ror_differs: bool
    as_its_name: bool


COLUMNS = "match varchar, own_name varchar, parent varchar, ror_differs boolean, as_its_name boolean"


def compare_own_name(
    register: Register, short_forms: ShortForms, text: str, parent: str | None, parent_id: str | None, ror: str | None
) -> Iterator[Findings]:
    readings = list(_readings(register, text))
    agreements = {says for _, says, _ in readings}
    if agreements.isdisjoint(PLAIN):
        readings += [(name, says, ()) for name, says in short_forms.names_for(text)]
    for name, says, named_parent in readings:
        known = name.organization
        verdict = _parent(register, name, stems(parent or "") or named_parent, parent_id)
        if not named_parent or verdict == "same":
            # An alias yields to another's main name, being often a former one. Units share names in any language.
            as_its_name = says == "alias" and ("same" not in agreements or bool(known.parent or known.parent_id))
            yield Findings(known.id, says, verdict, bool(ror and known.ror and ror != known.ror), as_its_name)


def compare_short_affiliation(register: Register, short_forms: ShortForms, text: str) -> Iterator[Findings]:
    """The organisations for which an affiliation string may be short, if it has only an address besides."""
    first, _, rest = text.partition(",")
    address = split_affiliation(rest)[:LONGEST_ADDRESS]
    if len(register.places(address).positions) == len(address):
        for name, says in short_forms.names_for(first):
            yield Findings(name.organization.id, says, None, False, False)


def _readings(register: Register, text: str) -> Iterator[tuple[Name, str, Stems]]:
    """The names that the text may be, each with how it agrees and the parent that the text itself gives."""
    yield from ((name, says, ()) for name, says in _alike(register, text))
    yield from ((name, "acronym", ()) for name in register.acronyms.get(text.replace(".", ""), ()))
    if (bracket := BRACKETED_END.search(text)) and is_acronym_of(bracket[1], rest := text[: bracket.start()]):
        yield from ((name, says, ()) for name, says in _alike(register, rest))
    if "," in text:
        first, *_, last = text.split(",")
        for unit, parent in ((first, last), (last, first)):
            yield from ((name, says, stems(parent)) for name, says in _alike(register, unit) if stems(parent))


def _alike(register: Register, text: str) -> Iterator[tuple[Name, str]]:
    words = spelling(text)
    own = tuple(map(stem, words))
    full = tuple(part for word in own for part in STATES.get(word, (word,)))
    mended = tuple(word if word in register.counts else (*register.corrected(word), word)[0] for word in full)
    completed = {longer for word in full if len(word) > 2 for longer in register.completions(word)}
    for other in register.names_sharing({*own, *full, *mended, *completed}):
        if says := _agreement(own, full, mended, other):
            for name in register.names[other]:
                same = "same" if name.kind == "name" else "alias"
                yield name, same if name.spelled == " ".join(words) else says


def _agreement(own: Stems, full: Stems, mended: Stems, other: Stems) -> str | None:
    if other in (own, full):
        return "abbreviated"
    if len(full) == len(other) > 1 and all(map(_shortens, full, other)):
        return "abbreviated" if len(full) > 2 else "misspelt"
    if len(full) == len(other) > 2 and all(map(_shortens, other, full)):
        return "misspelt"
    if mended == other:
        return "misspelt"
    if sorted(full) == sorted(other):
        # Washington University is not the University of Washington, but any Physics Department is one of Physics.
        return "reordered" if "university" in full else "inverted"
    extra = set(full) ^ set(other)
    if (extra <= DISPENSABLE and not BODIES.intersection(other) - DISPENSABLE) or (
        extra <= {"us", "united", "state"} and len(extra) > 1
    ):
        return "legal form"
    if len(extra) == 1 and extra <= UNITS and not COMMON.issuperset(full) and "university" not in full:
        return "unit word"
    return None


def _shortens(short: str, full: str) -> bool:
    return short == full or (
        len(short) > 2 and len(full) > len(short) + 2 and short.isalpha() and full.startswith(short)
    )


def _parent(register: Register, name: Name, parent: Stems, parent_id: str | None) -> str | None:
    known = name.organization
    if not (parent or parent_id):
        return None
    parents = {parent_id} if parent_id else {other.organization.id for other in register.names.get(parent, ())}
    if known.id in parents:
        return "itself"
    if known.parent_id in parents or (parent and parent == known.parent):
        return "same"
    if any(ancestor.id in parents for ancestor in register.ancestors(known)):
        return "same" if not parent_id else "above"
    return "differs" if known.parent_id or (known.parent and parent) else None
