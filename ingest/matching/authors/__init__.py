"""Links the authors named on papers to known people.

A mention is compared with each person whose name fits, and with all of that person's papers at once. The surest links
then count as papers too, and the mentions that they bear on are weighed again.
"""

from ingest.matching.authors.apparent import group_questions
from ingest.matching.authors.candidates import SAME_ORCID, find_fits
from ingest.matching.authors.clues import collect_clues
from ingest.matching.authors.fields import DOUBT, FIELDS
from ingest.matching.authors.home import place_affiliations
from ingest.matching.authors.mentions import read_mentions, read_papers
from ingest.matching.authors.pairs import compare
from ingest.matching.decisions import decide, link_by_identifier, rank
from ingest.matching.job import Job
from ingest.matching.model import Model, load_model
from ingest.matching.scoring import score
from ingest.tables import Tables

__all__ = ["FIELDS", "match"]

UNSURE = f"contested or {DOUBT}"
ROUNDS = 4
SURE_AT = 0.9
"""A link counts as evidence for others only at this probability, so that one error does not breed more."""


def match(db: Tables, job: Job) -> None:
    if not job.has_known(db):
        return
    read_mentions(db, job)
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
    _weigh_in_rounds(db, job, model)
    decide(db, job, model, _with_contests("m_best"), unless=UNSURE)
    group_questions(db, job)


def _weigh_in_rounds(db: Tables, job: Job, model: Model) -> None:
    """Leaves each mention's last scores in m_scored, and its best candidates in m_best."""
    db.make(
        "m_links",
        f"""select mention, work, person from {job.into} a join m_mentions using (id)
        join m_persons p on p.id = a.match where decision = 'match'""",
    )
    db.make(
        "m_open",
        f"select distinct mention from m_options join m_mentions using (mention) anti join {job.into} using (id)",
    )
    for round_number in range(1, ROUNDS + 1):
        compare(db, job)
        score(db, model, "m_pairs", into="m_round")
        rank(db, job, "m_round")
        _keep(db, "m_round", "m_scored", first=round_number == 1)
        _keep(db, "m_ranked", "m_best", first=round_number == 1)
        if round_number == ROUNDS or not _link_sure(db, max(SURE_AT, model.match_at)):
            break


def _with_contests(ranked: str) -> str:
    """Nobody is twice on one paper: of two mentions that claim a person, only a clearly better one can be sure."""
    return f"""(
        select *, coalesce(weight < best_two[2] + 2, false) as contested from {ranked} left join (
            select work, person, max(weight, 2) as best_two from {ranked} where probability > 0.5
            group by all having count(*) > 1) using (work, person))"""


def _keep(db: Tables, latest: str, table: str, *, first: bool) -> None:
    if first:
        db.make(table, f"from {latest}")
    else:
        db.run(f"delete from {table} where mention in (from m_open); insert into {table} from {latest}")


def _link_sure(db: Tables, threshold: float) -> bool:
    """Adds the round's sure links to m_links, and tells whether they bear on a mention that is still open."""
    db.make(
        "m_sure",
        f"""select mention, work, person from {_with_contests("m_ranked")}
        where probability >= {threshold} and ({UNSURE}) is not true""",
    )
    db.run("insert into m_links from m_sure")
    db.make(
        "m_open",
        """select distinct mention from m_options semi join m_best using (mention) anti join m_links using (mention)
        where fit in (select fit from m_fits semi join m_sure using (person))""",
    )
    return db.has("from m_open")
