"""Decides which known entity each incoming record is: tables in, one table of answers out."""

from pathlib import Path

from ingest.matching.decisions import answer_rest_as_new, start_answers
from ingest.matching.exporting import write_model, write_tables
from ingest.matching.job import InFull, Job, matcher_of, scratch
from ingest.pipeline.tables import Tables


def match(
    db: Tables,
    kind: str,
    incoming: str,
    known: str | None,
    *,
    into: str,
    forbidden: str | None = None,
    identifiers_only: bool = False,
    models: Path | None = None,
    in_full: InFull | None = None,
    export: Path | None = None,
) -> None:
    """Makes the table `into(id, match, decision, probability, weight, evidence, apparent)`.

    Every incoming id gets a 'match' row, up to three 'review' rows or a 'new' row. The pairs in `forbidden(id, match)`
    are never proposed. A KIND.json in the folder `models` replaces the shipped weights. Tables named m_* are scratch.
    With `in_full`, `known` may leave out what is costly to gather: a work's authors, or an author's papers.
    Splink's model and tables are written to the folder `export`, if it had any pair to weigh.
    """
    job = Job(kind, incoming, known, into, forbidden, identifiers_only, models, in_full, keeps_scores=False)
    with scratch(db, keep=into):
        run(db, job)
        if export and job.linkages:
            write_model(db, job.linkages[-1], export)
            write_tables(db, job.linkages[-1], export)


def run(db: Tables, job: Job) -> None:
    """Answers a job and leaves its scratch tables in place.

    A kind's `match(db, job)` adds rows to `job.into`, which starts empty. The records it leaves out are new.
    """
    matcher = matcher_of(job.kind)
    start_answers(db, job)
    if db.has(f"from {job.incoming}"):
        matcher.match(db, job)
        answer_rest_as_new(db, job)
