"""Fits the shipped models of publications and journals on the train half of the labelled sets.

    python training/train_works.py [KIND...]

Grants have no labelled set: their model holds the default weights.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from person_sets import SETS, load_rows, tool

from ingest.matching import run
from ingest.matching.fitting import Examples, fit, read_examples
from ingest.matching.job import Job, matcher_of
from ingest.matching.model import SHIPPED, Model
from ingest.matching.publications.comparison import APART, FIELD
from ingest.pipeline.tables import Tables

# Some sets join an erratum to its article, or a conference paper to its journal version. Those labels are not learnt.
KEPT_APART = f"""{APART} or {FIELD["form"].column} > 0
    or {FIELD["issue"].among("differs")} and {FIELD["pages"].among("are numbered differently", "differ")}"""
SIBLINGS = FIELD["difference in the title"].among("may mark a companion paper")
# Parsed citations are labelled only against the other source. Those labels pass over the year and venue of a later
# version, and over a byline that is a page's heading. Learnt, they would weaken all three as reasons for doubt.
PASSED_OVER = f"""{FIELD["year"].column} > 1 or {FIELD["venue"].among("differs")}
    or {FIELD["authors"].among("differ, though the pages agree", "differ")}"""
ACROSS_SOURCES = f"x.source <> y.source and (same and ({PASSED_OVER})) is not true"
# The only weights that are learnt from them.
SIGNS_OF_TYPING = [
    ("title", "one is a short title within the other"),
    ("title", "one is the other cut short"),
    ("title", "one holds the other whole"),
    ("authors", "some agree"),
    ("authors", "agree in their initials, as when given and family names are swapped"),
    ("venue", "differs, but one is cut off"),
]
SCORER = tool("score-matching")


def _run_untrained(db: Tables, kind: str, known: str | None) -> None:
    """Leaves m_scored as the default weights make it, so that a model does not depend on the one before it."""
    with TemporaryDirectory() as folder:
        Model(matcher_of(kind).FIELDS).save(Path(folder) / f"{kind}.json")
        run(db, Job(kind, "incoming", known, "answers", models=Path(folder)))


def _scaled(examples: Examples, factor: float) -> Examples:
    return Counter({group: count * factor for group, count in examples.items()})


def score_publications(db: Tables, name: str) -> str:
    """Runs the matcher on a set's train half, and returns its labelled pairs."""
    rows = SCORER.read(SETS / name / "records.csv.gz")
    load_rows(db, "incoming", [{"id": r["record_id"], **r} for r in rows if SCORER.part_of(r["cluster_id"]) == "train"])
    _run_untrained(db, "publications", None)
    labelled = ACROSS_SOURCES if (SETS / name / "labelled-across-sources-only").exists() else "true"
    return f"""(select s.*, x.cluster_id = y.cluster_id as same
        from m_scored s join incoming x on x.id = s.id join incoming y on y.id = s.match
        where (same and ({KEPT_APART}) or {SIBLINGS}) is not true and {labelled})"""


def score_links(db: Tables, name: str) -> str:
    """Likewise for journals."""
    incoming, known, truth = SCORER.journals(SETS / name)
    entity_of = dict(sorted(truth))
    load_rows(
        db, "incoming", [row for row in incoming if SCORER.part_of(entity_of.get(row["id"], row["id"])) == "train"]
    )
    load_rows(db, "known", known)
    db.load("truth", "id varchar, match varchar", truth)
    _run_untrained(db, "journals", "known")
    # Hopeless pairs would only slow the fit.
    return """(select *, exists (from truth t where t.id = s.id and t.match = s.match) as same
        from m_scored s where weight > -12)"""


def score_new_journals(db: Tables) -> str:
    """Full titles of journals that are not known: the commonest case in a night, and one that the sets lack."""
    _, known, _ = SCORER.journals(SETS / "journals-issn")
    ids, titles = ({row[column].lower() for row in known} for column in ("id", "title"))
    rows = SCORER.read(SETS / "journals-issn" / "journals.csv.gz")
    new = [row for row in rows if row["journal_id"].lower() not in ids and row["title"].lower() not in titles]
    train = [row for row in new if SCORER.part_of(row["journal_id"]) == "train"]
    load_rows(db, "incoming", [{"id": row["journal_id"], "title": row["title"]} for row in train])
    load_rows(db, "known", known)
    _run_untrained(db, "journals", "known")
    return "(select *, false as same from m_scored)"


def _publication_examples(model: Model, name: str) -> Examples:
    with Tables() as db:
        return read_examples(db, model, score_publications(db, f"publications-{name}"), competing=False)


def publications(model: Model) -> Model:
    examples: Examples = Counter()
    # Cora's few works have thousands of pairs, which would drown the other sets.
    for name, factor in {"dblp-acm": 1, "cora": 0.02, "digital-work": 2, "haematology": 2, "stroke": 2}.items():
        examples += _scaled(_publication_examples(model, name), factor)
    tidy = fit(model, examples, pull=1, rounds=300)
    # Scholar's pairs are nearly all matches. They would raise the prior, and with it every doubtful pair's odds.
    dirty = fit(model, examples + _publication_examples(model, "dblp-scholar"), pull=1, rounds=300)
    taught = {key: dirty.trained[key] for key in SIGNS_OF_TYPING if key in dirty.trained}
    return replace(tidy, trained=tidy.trained | taught, match_at=0.75, review_at=0.2)


def journals(model: Model) -> Model:
    examples: Examples = Counter()
    for name, factor in {"abbreviations": 0.5, "issn": 3}.items():
        with Tables() as db:
            examples += _scaled(read_examples(db, model, score_links(db, f"journals-{name}")), factor)
    with Tables() as db:
        examples += _scaled(read_examples(db, model, score_new_journals(db)), 1.5)
    return replace(fit(model, examples, rounds=200), match_at=0.6, review_at=0.3)


def grants(model: Model) -> Model:
    return replace(model, prior=0.1)


TRAINERS = {trainer.__name__: trainer for trainer in (publications, journals, grants)}

if __name__ == "__main__":
    for kind in sys.argv[1:] or TRAINERS:
        untrained = Model(matcher_of(kind).FIELDS)
        TRAINERS[kind](untrained).save(SHIPPED / f"{kind}.json")
