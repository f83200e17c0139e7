"""Refits a kind's weights to a site's own labelled pairs, without changing any file."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ingest.errors import UsageError
from ingest.matching import run
from ingest.matching.exporting import write_model
from ingest.matching.fitting import Examples, fit, level_counts, read_examples
from ingest.matching.job import Job, matcher_of, scratch
from ingest.matching.model import Model, load_model
from ingest.pipeline.tables import Tables

ONE_MATCH_EACH = ("authors", "grants", "journals", "people")
PULL = 1.0
"""It takes a few contrary labels to move a weight by one."""


class Figures(NamedTuple):
    """Precision and recall of the automatic links, and the share of the labelled records that are questions."""

    precision: float
    recall: float
    review: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


@dataclass(frozen=True)
class Refit:
    """To accept it, save `model` as KIND.json among the site's models. No label shows the levels in `defaults`."""

    model: Model
    before: Figures
    after: Figures
    defaults: list[str]


def refit(
    db: Tables,
    kind: str,
    incoming: str,
    known: str | None,
    labels: str,
    *,
    models: Path | None = None,
    charts: Path | None = None,
) -> Refit:
    """Learns from the table `labels(id, match, same)`, starting from the shipped weights.

    A record that is the same as one entity differs from all others. A null `match` says that it is none of them.
    `before` is measured with the site's present `models`. For `after`, each half of the records is matched with
    weights fitted to the other half, so it does not flatter the new ones. Splink's `charts` show the new weights.
    """
    job = Job(kind, incoming, known, "m_answers_to_labels", models=models)
    shipped = load_model(kind, matcher_of(kind).FIELDS)
    with scratch(db):
        db.make(
            "m_labels",
            f"""select distinct id::varchar as id, match::varchar as match, same::boolean as same,
                digest(id::varchar) % 2 as half
            from {labels} where id::varchar in (select id::varchar from {incoming})""",
        )
        db.load("m_judged", "id varchar, match varchar, decision varchar")
        halves = _run_and_learn(db, job, shipped)
        before = _take_figures(db)
        for half in (0, 1):
            _judge_half(db, job, fit(shipped, halves[1 - half], pull=PULL), half)
        after = _take_figures(db)
    examples = halves[0] + halves[1]
    fitted = fit(shipped, examples, pull=PULL)
    if charts and job.linkages:
        linkage = job.linkages[-1]
        with scratch(db):
            for table in linkage.tables:  # the charts read no row
                db.load(table, "unique_id bigint")
            write_model(db, replace(linkage, model=replace(fitted, fields=linkage.model.fields)), charts)
    seen = level_counts(examples)
    defaults = [f"{f.name}: {level.says}" for f in shipped.fields for level in f.levels if not seen[f.name, level.says]]
    return Refit(fitted, before, after, defaults)


def _run_and_learn(db: Tables, job: Job, model: Model) -> list[Examples]:
    """The examples in each half of the labels. Adds the answers to m_judged."""
    with scratch(db):
        run(db, job)
        db.run(f"insert into m_judged select id, match, decision from {job.into}")
        halves = [_examples(db, job, model, half) for half in (0, 1)] if "m_scored" in db.column("show tables") else []
    if not any(halves):
        raise UsageError(f"No labelled pair of {job.kind} needs a score, so there is nothing to learn from yet.")
    return halves


def _examples(db: Tables, job: Job, model: Model, half: int) -> Examples:
    competing = job.kind in ONE_MATCH_EACH
    labelled = f"""(
        select s.*, coalesce(l.same, false) as same from m_scored s left join m_labels l using (id, match)
        where digest(s.id) % 2 = {half} and (l.same is not null
            or s.id in (select id from m_labels where match is null or (same and {competing}))))"""
    return read_examples(db, job.linkages[-1].model if job.linkages else model, labelled, competing=competing)


def _judge_half(db: Tables, job: Job, model: Model, half: int) -> None:
    with tempfile.TemporaryDirectory() as folder, scratch(db):
        model.save(Path(folder) / f"{job.kind}.json")
        run(db, replace(job, models=Path(folder)))
        db.run(f"insert into m_judged select id, match, decision from {job.into} where digest(id) % 2 = {half}")


def _take_figures(db: Tables) -> Figures:
    """Scores the answers in m_judged, and empties it. A link on which the labels are silent does not count."""
    ((right, wrong, wanted, review),) = db.tuples("""
        with links as (from m_judged where decision = 'match'),
        linked as (
            select l.id, l.same, exists (from links where id = l.id and match = l.match) or exists (
                from links a where a.id = l.match and a.match = l.id) or exists (
                from links a join links b using (match) where a.id = l.id and b.id = l.match) as found
            from m_labels l),
        settled as (select id from m_labels where match is null or same)
        select (select count(*) from linked where same and found),
            (select count(distinct id) from (
                select id from linked where not same and found
                union select id from links semi join settled using (id)
                where id not in (select id from linked where same and found))),
            (select count(*) from m_labels where same),
            (select count(distinct id) filter (decision = 'review') / count(distinct id)
                from m_judged semi join m_labels using (id))""")
    db.run("delete from m_judged")
    return Figures(right / (right + wrong) if right + wrong else 1.0, right / wanted if wanted else 1.0, review)
