"""Lays a question's record beside its candidates, and marks how they differ."""

import re
from dataclasses import dataclass

from anyascii import anyascii

from ingest.review.browsing.entities import Profile
from ingest.review.browsing.session import BrowsingSession
from ingest.workspace import Row

MOST_VALUES = 4
NAME_PARTS = ("label", "given_name", "middle_name", "family_name")
# These come first, and are shown even if only one side has them.
KEY_FIELDS = (
    "name",
    "title",
    "email",
    "orcid",
    "units",
    "works",
    "coauthors",
    "venues",
    "parent",
    "issn",
    "doi",
    "date",
)
NOT_COMPARED = ("works",)  # no candidate is credited with the work in question yet, so these always differ


@dataclass(frozen=True)
class Cell:
    values: list[list[tuple[str, bool]]]  # each value's pieces, and whether the record lacks that piece
    more: int
    agrees: bool


def side_by_side(session: BrowsingSession, question: Row, candidates: list[Row]) -> dict[str, list[Cell]]:
    """For each field, the record's cell and then one for each candidate."""
    record = session.evidence.byline(question) if question["type"] == "author" else _record(session, question)
    others = [_with_whole_name(session.entities.profile(candidate["iri"])) for candidate in candidates]
    fields = dict.fromkeys(
        [*(name for name in KEY_FIELDS if any(side.get(name) for side in (record, *others))), *record]
    )
    return {
        field: [
            cell(record.get(field, []), []),
            *(cell(other.get(field, []), [] if field in NOT_COMPARED else record.get(field, [])) for other in others),
        ]
        for field in fields
        if field in KEY_FIELDS or any(field in other for other in others)
    }


def cell(values: list[str], against: list[str]) -> Cell:
    known = {word for value in against for word in _words(value)}
    ranked = sorted(values, key=lambda value: not _words(value) <= known)
    pieces = [marked(value, against) for value in ranked[:MOST_VALUES]]
    return Cell(pieces, len(ranked[MOST_VALUES:]), bool(known and values) and _words(ranked[0]) <= known)


def marked(value: str, against: list[str]) -> list[tuple[str, bool]]:
    """Splits a value into pieces, each with whether it is a word that no text in `against` has."""
    known = {word for other in against for word in _words(other)}
    return [(piece, bool(known) and not _words(piece) <= known) for piece in re.split(r"(\w+)", value) if piece]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", anyascii(text).lower()))


def _with_whole_name(values: Profile) -> Profile:
    if "family_name" not in values and "label" not in values:
        return values
    label, given, middle, family = (" ".join(values.get(part, [])) for part in NAME_PARTS)
    name = f"{family}, {given} {middle}".strip(", ") if family else label
    return {"name": [name]} | {field: value for field, value in values.items() if field not in (*NAME_PARTS, "name")}


def _record(session: BrowsingSession, question: Row) -> Profile:
    """A subject that has no record, such as a journal that is only mentioned, is shown by its name alone."""
    label = session.site.shapes.kinds[question["kind"]].caption_field
    return _with_whole_name(session.evidence.record(question)) or {label: [question["name"]]}
