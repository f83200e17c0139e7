"""Turns identifiers and scores into answers. Each step leaves alone the records that already have one.

A kind with at most one match per record calls `link_by_identifier`, `scoring.score`, `rank` and `decide`, in that
order. Other kinds add their own rows with `insert into {job.into} by name`.
"""

from ingest.matching.evidence import IDENTIFIER_WEIGHT, evidence_sql, finding_sql, scored_fields_sql
from ingest.matching.job import Job
from ingest.matching.model import Model
from ingest.pipeline.tables import Tables

MOST_CANDIDATES = 3


def start_answers(db: Tables, job: Job) -> None:
    db.run(f"""create or replace table {job.into} (id varchar, match varchar, decision varchar,
        probability double, weight double, evidence varchar, apparent varchar)""")


def link_by_identifier(db: Tables, job: Job, pairs: str) -> None:
    """Answers from a query for (id, match, field, says). Identifiers that point at several entities are a question."""
    db.run(f"""insert into {job.into} by name
        with found as (
            select id, match, string_agg(finding, ', ' order by finding) as findings
            from (select distinct id, match, {finding_sql("field", "says")} as finding from ({pairs})) p
            anti join {job.into} using (id) where {job.allows("p.id", "p.match")} group by id, match),
        placed as (
            select *, round(1 / count(*) over (partition by id), 6) as probability, row_number() over by_id as place,
                if(place = 1, lead(match) over by_id, first(match) over by_id) as runner_up
            from found window by_id as (partition by id order by match))
        select id, match, if(probability = 1, 'match', 'review') as decision, probability,
            {IDENTIFIER_WEIGHT} as weight, {evidence_sql("findings", "runner_up", "probability")} as evidence
        from placed where place <= {MOST_CANDIDATES}""")


def rank(db: Tables, job: Job, scored: str = "m_scored", into: str = "m_ranked") -> None:
    """Makes `into`: each record's best allowed candidates, which now compete for its probability.

    The table `scored` has one row per (id, match). Added are `place` (from 1), `runner_up`, `runner_up_probability` and
    `any_probability`, that one of the candidates is right. Two equal candidates get at most a half each.
    """
    db.make(
        into,
        f"""with placed as (
            select line, round(odds / (1 + total), 6) as share, place, round(total / (1 + total), 6) as any_probability,
                if(place = 1, next, best) as runner_up,
                round(if(place = 1, next_odds, best_odds) / (1 + total), 6) as runner_up_probability
            from (
                select line, odds, row_number() over best_first as place,
                    (sum(odds::decimal(38, 12)) over (partition by id order by weight desc, match
                        rows between unbounded preceding and unbounded following))::double as total,
                    lead(match) over best_first as next, lead(odds) over best_first as next_odds,
                    first(match) over best_first as best, first(odds) over best_first as best_odds
                from (
                    select rowid as line, id, match, weight, 2 ** least(weight, 60) as odds from {scored} s
                    where {job.allows("s.id", "s.match")})
                window best_first as (partition by id order by weight desc, match))
            where place <= {MOST_CANDIDATES})
        select s.* replace (share as probability), placed.* exclude (line, share)
        from {scored} s join placed on line = s.rowid""",
    )


def decide(
    db: Tables, job: Job, model: Model, ranked: str = "m_ranked", *, unless: str = "false", asking: str = "false"
) -> None:
    """Answers from ranked candidates. Where the SQL condition `unless` holds, a would-be match is a question.

    Where `asking` holds, a pair is at least a question, however little it weighs.
    """
    evidence = evidence_sql(scored_fields_sql(model), "runner_up", "runner_up_probability")
    db.run(f"""insert into {job.into} by name
        with open as (from {ranked} anti join {job.into} using (id) where any_probability >= {model.review_at}
            or ({asking})),
        sure as (
            select id from open
            where place = 1 and probability >= {model.match_at} and probability > 0.5 and ({unless}) is not true)
        select id, match, if(sure.id is null, 'review', 'match') as decision, probability, weight,
            {evidence} as evidence
        from open left join sure using (id)
        where place = 1 or (sure.id is null and (probability >= runner_up_probability / 20 or ({asking})))""")


def answer_rest_as_new(db: Tables, job: Job) -> None:
    db.run(f"""insert into {job.into} by name
        select distinct id, 'new' as decision
        from (select id::varchar as id from {job.incoming}) anti join {job.into} using (id)""")
