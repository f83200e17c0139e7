"""Lays a question's record beside its candidates, and marks how they differ."""

import re
from collections import defaultdict
from dataclasses import dataclass

from anyascii import anyascii

from ingest.tables import Row
from ingest.web.entities import Profile, profile
from ingest.web.loaded_desk import LoadedDesk

MOST_VALUES = 4
NAME_PARTS = ("label", "given_name", "middle_name", "family_name")
TELLING = ("name", "title", "email", "orcid", "units", "works", "coauthors", "venues", "parent", "issn", "doi", "date")
NEVER_EQUAL = ("works",)  # the work in question is not yet theirs, so a difference says nothing


@dataclass(frozen=True)
class Cell:
    values: list[list[tuple[str, bool]]]  # each value's pieces, and whether the record lacks that piece
    more: int
    agrees: bool


def side_by_side(desk: LoadedDesk, question: Row, candidates: list[Row]) -> dict[str, list[Cell]]:
    """For each field, the record's cell and then one for each candidate."""
    record = _byline(desk, question) if question["type"] == "author" else _record(desk, question)
    others = [_with_whole_name(profile(desk, candidate["iri"])) for candidate in candidates]
    fields = dict.fromkeys([*(name for name in TELLING if any(side.get(name) for side in (record, *others))), *record])
    return {
        field: [
            cell(record.get(field, []), []),
            *(cell(other.get(field, []), [] if field in NEVER_EQUAL else record.get(field, [])) for other in others),
        ]
        for field in fields
        if field in TELLING or any(field in other for other in others)
    }


def cell(values: list[str], against: list[str]) -> Cell:
    known = {word for value in against for word in _words(value)}
    ranked = sorted(values, key=lambda value: not _words(value) <= known)
    pieces = [marked(value, against) for value in ranked[:MOST_VALUES]]
    return Cell(pieces, len(ranked[MOST_VALUES:]), bool(known and values) and _words(ranked[0]) <= known)


def marked(value: str, against: list[str]) -> list[tuple[str, bool]]:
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


def _record(desk: LoadedDesk, question: Row) -> Profile:
    values: Profile = defaultdict(list)
    for field, value in desk.db.tuples(
        """
        select field, string_agg(coalesce(name, value), ', ' order by detail)
        from cells left join term_names on term = value
        where record = try_cast($record as bigint)
            and detail in ('', 'name', 'title', 'family_name', 'given_name') and value is not null
        group by field, n order by field, n""",
        record=question["subjects"][0],
    ):
        values[field].append(value)
    label = desk.site.shapes.kinds[question["kind"]].label_field
    return _with_whole_name(dict(values)) or {label: [question["name"]]}


def _byline(desk: LoadedDesk, question: Row) -> Profile:
    """The name as the work prints it, with its affiliation and the others on that work."""
    bylines = desk.db.rows(
        """
        select string_agg(value, ', ' order by detail) filter (detail in ('family_name', 'given_name')) as name,
            list(value order by value) filter (detail = 'affiliation') as affiliations
        from cells where field = 'authors'
            and record in (select record from links where entity = $iri and source = $source)
        group by record, n order by record, n""",
        iri=question["iri"],
        source=question["source"],
    )
    work = profile(desk, question["iri"])
    own = [byline for byline in bylines if byline["name"] == question["name"]]
    return {
        "name": [question["name"]],
        "units": (own[0]["affiliations"] or []) if own else [],
        "works": work.get("title", []),
        "coauthors": [byline["name"] for byline in bylines if byline["name"] and byline not in own],
        "venues": work.get("venue", []),
    }


def three_values(desk: LoadedDesk, question: Row) -> Row:
    """Of a conflict: what the source said before, what VIVO has, and what the source says now."""
    return desk.db.rows(
        """
        select before as vivo, after as source, (
            select coalesce(min(base) filter (field = 'label'), string_agg(coalesce(name, base), ', ' order by field))
            from edits left join labels_of on iri = base where line = $line) as base
        from lines where line = $line""",
        line=question["line"],
    )[0]
