"""Turns identifiers and scores into answers. Each step leaves alone the records that already have one.

A kind with at most one match per record calls `link_by_identifier`, `scoring.score`, `rank` and `decide`, in that
order. Other kinds add their own rows with `insert into {job.into} by name`.
"""

from ingest.matching.evidence import IDENTIFIER_WEIGHT, evidence_sql, finding_sql, scored_fields_sql
from ingest.matching.job import Job
from ingest.matching.model import Model
from ingest.tables import Tables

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

    `scored` has one row per (id, match). Added are `place` (from 1), `runner_up`, `runner_up_probability` and
    `any_probability`, that one of the candidates is right. Two equal candidates get at most a half each.
    """
    db.make(
        into,
        f"""with allowed as (
            select *, 2 ** least(weight, 60) as odds from {scored} s where {job.allows("s.id", "s.match")}),
        totals as (
            select id, sum(odds::decimal(38, 12))::double as total,
                arg_min(struct_pack(match, odds), (-weight, match), {MOST_CANDIDATES}) as best
            from allowed group by id)
        select allowed.* exclude (odds) replace (round(odds / (1 + total), 6) as probability),
            list_position([candidate.match for candidate in best], match) as place,
            round(total / (1 + total), 6) as any_probability,
            best[if(place = 1, 2, 1)].match as runner_up,
            round(best[if(place = 1, 2, 1)].odds / (1 + total), 6) as runner_up_probability
        from allowed join totals using (id) where place is not null""",
    )


def decide(db: Tables, job: Job, model: Model, ranked: str = "m_ranked", *, unless: str = "false") -> None:
    """Answers from ranked candidates. Where the SQL condition `unless` holds, a would-be match is a question."""
    evidence = evidence_sql(scored_fields_sql(model), "runner_up", "runner_up_probability")
    db.run(f"""insert into {job.into} by name
        with open as (from {ranked} anti join {job.into} using (id) where any_probability >= {model.review_at}),
        sure as (
            select id from open
            where place = 1 and probability >= {model.match_at} and probability > 0.5 and ({unless}) is not true)
        select id, match, if(sure.id is null, 'review', 'match') as decision, probability, weight,
            {evidence} as evidence
        from open left join sure using (id)
        where place = 1 or (sure.id is null and probability >= runner_up_probability / 20)""")


def answer_rest_as_new(db: Tables, job: Job) -> None:
    db.run(f"""insert into {job.into} by name
        select distinct id, 'new' as decision
        from (select id::varchar as id from {job.incoming}) anti join {job.into} using (id)""")
