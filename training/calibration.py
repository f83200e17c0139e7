"""Measures how well stated probabilities agree with the labels of the publication, journal and affiliation sets.

python training/calibration.py [SET...]
"""

import sys

from person_sets import SETS, load_rows, miscalibration, tool

from ingest.matching import match
from ingest.pipeline.tables import Tables

SCORER = tool("score-matching")
REPORTED = [
    *(f"publications-{name}" for name in ("dblp-acm", "cora", "digital-work", "haematology", "stroke")),
    *("journals-abbreviations", "journals-issn", "affiliations-crossref", "affiliations-s2aff"),
]


def _answer_publications(db: Tables, name: str) -> dict[str, str]:
    """Makes `answers` and `truth(id, match)`, and returns the entity of each record."""
    rows = SCORER.read(SETS / name / "records.csv.gz")
    load_rows(db, "incoming", [{"id": row["record_id"], **row} for row in rows])
    match(db, "publications", "incoming", None, into="answers")
    db.make("truth", "select a.id, b.id as match from incoming a join incoming b using (cluster_id)")
    return {row["record_id"]: row["cluster_id"] for row in rows}


def _answer_links(db: Tables, name: str) -> dict[str, str]:
    task = name.split("-")[0]
    incoming, known, truth = getattr(SCORER, task)(SETS / name)
    load_rows(db, "incoming", incoming)
    load_rows(db, "known", known)
    match(db, task.replace("affiliations", "organizations"), "incoming", "known", into="answers")
    db.load("truth", "id varchar, match varchar", truth)
    return {row["id"]: row["id"] for row in incoming} | dict(sorted(truth))


def measure(name: str, part: str = "test") -> float:
    with Tables() as db:
        entity_of = (_answer_publications if name.startswith("publications") else _answer_links)(db, name)
        db.load("scored", "id varchar", ([key] for key, entity in entity_of.items() if SCORER.part_of(entity) == part))
        return miscalibration(
            db,
            """select answers.*, truth.id is not null as is_right
            from answers semi join scored using (id) left join truth using (id, match)""",
        )


if __name__ == "__main__":
    for labelled_set in sys.argv[1:] or REPORTED:
        print(labelled_set, round(measure(labelled_set), 3), flush=True)
