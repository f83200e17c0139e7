"""Runs the matcher on a few people or authors written as dictionaries."""

import json

from ingest.matching import match


def answers(db, kind, incoming, known, forbidden=(), **options):
    """The answer rows, best first, with their evidence parsed."""
    for table, rows in (("incoming", incoming), ("known", known)):
        columns = sorted({"id"}.union(*rows))
        db.load(table, ", ".join(f'"{c}" varchar' for c in columns), ([row.get(c) for c in columns] for row in rows))
    db.load("verdicts", "id varchar, match varchar", forbidden)
    match(db, kind, "incoming", "known", into="answers", forbidden="verdicts", **options)
    rows = db.rows("from answers order by id, probability desc, match")
    return [{**row, "evidence": json.loads(row["evidence"] or "null")} for row in rows]


def outcomes(*arguments, **options):
    """For each incoming id: 'new', the id it matches, or the sorted list of ids that it asks about."""
    result = {}
    for row in answers(*arguments, **options):
        if row["decision"] == "review":
            result[row["id"]] = sorted([*result.get(row["id"], []), row["match"]])
        else:
            assert row["id"] not in result
            result[row["id"]] = row["match"] or "new"
    return result
