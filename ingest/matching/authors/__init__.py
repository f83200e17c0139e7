"""Links the authors named on papers to known people.

A mention is compared with each person whose name fits, and with all of that person's papers at once. The surest links
then count as papers too, and the mentions that they bear on are weighed again.
"""

from dataclasses import replace

from ingest.matching.authors.apparent import group_questions
from ingest.matching.authors.candidates import SAME_ORCID, find_fits
from ingest.matching.authors.clues import collect_clues
from ingest.matching.authors.fields import DOUBT, FIELDS
from ingest.matching.authors.home import place_affiliations
from ingest.matching.authors.mentions import read_mentions, read_papers
from ingest.matching.authors.pairs import compare, prepare
from ingest.matching.decisions import decide, link_by_identifier, rank
from ingest.matching.job import Job
from ingest.matching.model import Model, load_model
from ingest.matching.names import read_names
from ingest.matching.scoring import score
from ingest.pipeline.tables import Tables

__all__ = ["FIELDS", "match"]

UNSURE = f"contested or {DOUBT}"
ROUNDS = 4
SURE_AT = 0.9
"""A link counts as evidence for others only at this probability, so that one error does not breed more."""


def match(db: Tables, job: Job) -> None:
    if not job.has_known(db):
        return
    read_mentions(db, job)
    read_names(db, "select written from m_mentions union all select written from m_rows")
    if db.has("from m_mentions semi join m_rows using (orcid)"):
        link_by_identifier(db, job, SAME_ORCID)
    if job.identifiers_only:
        return
    find_fits(db)
    if not db.has(f"from m_options join m_mentions using (mention) anti join {job.into} using (id)"):
        return
    read_papers(db, job)
    place_affiliations(db)
    collect_clues(db)
    model = load_model(job.kind, FIELDS, job.models)
    decide(db, job, model, _weigh_in_rounds(db, job, model), unless=UNSURE)
    group_questions(db, job)


def _weigh_in_rounds(db: Tables, job: Job, model: Model) -> str:
    """Returns a bracketed query for each mention's best candidates. For training, its last scores are in m_scored."""
    prepare(db, job)
    db.make(
        "m_links",
        f"""select mention, work, person from {job.into} a join m_mentions using (id)
        join m_persons p on p.id = a.match where decision = 'match'""",
    )
    db.make(
        "m_open",
        f"select distinct mention from m_options join m_mentions using (mention) anti join {job.into} using (id)",
    )
    db.load("m_reopened", "mention integer, round integer")
    for number in range(1, ROUNDS + 1):
        score(db, model, compare(db), into=f"m_scored_{number}")
        rank(db, replace(job, forbidden=None), f"m_scored_{number}", f"m_ranked_{number}")
        db.drop("m_shared", *([] if job.keeps_scores else [f"m_scored_{number}"]))
        if number == ROUNDS or not _link_sure(db, number, max(SURE_AT, model.match_at)):
            break
        db.run(f"insert into m_reopened select mention, {number + 1} from m_open")
    if job.keeps_scores:
        db.make("m_scored", _with_ids(f"({_latest('m_scored', number)})", "match"))
    db.make("m_likely", f"from ({_latest('m_ranked', number)}) where any_probability >= {model.review_at}")
    return f"({_with_ids(_with_contests('m_likely'), 'match', 'runner_up')})"


def _latest(table: str, rounds: int) -> str:
    """A query for each mention's rows from the last round that weighed it."""
    return " union all ".join(
        f"from {table}_{n} anti join (from m_reopened where round > {n}) on mention = id" for n in range(1, rounds + 1)
    )


def _with_ids(pairs: str, *people: str) -> str:
    """Puts ids in place of the numbers of the mention and of the people."""
    ids = ", ".join(f"{column}_is.id as {column}" for column in people)
    joins = " ".join(f"left join m_persons {column}_is on {column}_is.person = {column}" for column in people)
    return f"select p.* replace (m.id as id, {ids}) from {pairs} p join m_mentions m on mention = p.id {joins}"


def _with_contests(ranked: str) -> str:
    """Nobody is twice on one paper: of two mentions that claim a person, only a clearly better one can be sure."""
    return f"""(
        select *, coalesce(weight < second + 2, false) as contested from {ranked} left join (
            select work, match, max(weight, 2)[2] as second from {ranked}
            semi join (select work, match from {ranked} where probability > 0.5 group by all having count(*) > 1)
                using (work, match)
            where probability > 0.5 group by all) using (work, match))"""


def _link_sure(db: Tables, number: int, threshold: float) -> bool:
    """Adds the round's sure links to m_links, and tells whether they bear on a mention that is still open."""
    db.make(
        "m_sure",
        f"""select id as mention, work, match as person from {_with_contests(f"m_ranked_{number}")}
        where probability >= {threshold} and ({UNSURE}) is not true""",
    )
    db.run("insert into m_links from m_sure")
    db.make(
        "m_open",
        f"""select distinct mention from m_options anti join m_links using (mention)
        where mention in (select id from ({_latest("m_ranked", number)}))
            and fit in (select fit from m_fits semi join m_sure using (person))""",
    )
    return db.has("from m_open")
