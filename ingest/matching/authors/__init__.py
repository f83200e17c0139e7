"""Links the authors named on papers to known people.

Mentions are first grouped into apparent people. Splink then compares each mention, with its group at its side, with
all the papers of each person whose name fits. A link that rests on papers is never evidence for another, so one error
cannot draw in a namesake's other papers.
"""

from dataclasses import replace

from ingest.matching.authors.apparent import group_mentions, group_questions
from ingest.matching.authors.candidates import SAME_ORCID, find_fits
from ingest.matching.authors.clues import collect_clues
from ingest.matching.authors.doubts import ALWAYS_ASKED, DOUBT, OTHER_NAME
from ingest.matching.authors.fields import FIELDS
from ingest.matching.authors.first_papers import lend_papers
from ingest.matching.authors.given_names import read_given_names
from ingest.matching.authors.home import place_affiliations
from ingest.matching.authors.mentions import read_mentions, read_papers
from ingest.matching.authors.prepared import prepare
from ingest.matching.decisions import decide, link_by_identifier, rank
from ingest.matching.job import Job
from ingest.matching.linkage import Linkage
from ingest.matching.model import load_model
from ingest.matching.names import read_names
from ingest.pipeline.tables import Tables

__all__ = ["FIELDS", "match"]

CLEAR_LEAD = 2  # bits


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
    read_given_names(db)
    group_mentions(db)
    linkage = Linkage(load_model(job.kind, FIELDS, job.models), ("m_incoming", "m_known"))
    prepare(db, job, linkage.tables)
    job.predict(db, linkage)
    _answer(db, job, linkage, "m_scored")
    if lend_papers(db, job):
        again = replace(linkage, tables=("m_incoming_again", "m_known_again"))
        prepare(db, job, again.tables, among="m_reopened")
        again.predict(db, "m_scored_again")
        _answer(db, job, again, "m_scored_again")
    group_questions(db, job)


def _answer(db: Tables, job: Job, linkage: Linkage, scored: str) -> None:
    """Nobody is twice on one paper: a clearly better mention takes the person, and two near equals are `contested`."""
    incoming, known = linkage.tables
    db.make(
        "m_contenders",
        f"""with allowed as materialized (
            select s.*, work, short_share, long_share, namesakes, home, home_email, located
            from {scored} s
            join (select id, work, short_share, long_share, namesakes, home_email, located from {incoming}) using (id)
            join (select unique_id as unique_id_r, home from {known}) using (unique_id_r)
            anti join (select work, match from {job.into} join m_mentions using (id) where decision = 'match')
                using (work, match)
            where {job.allows("s.id", "s.match")}),
        favourites as (
            from allowed where weight > 0 and not {OTHER_NAME} qualify weight = max(weight) over (partition by id)),
        rivalry as (select work, match, max(weight, 2) as best from favourites group by all)
        select a.*, coalesce(best[2] > best[1] - {CLEAR_LEAD}, false) as contested
        from allowed a left join rivalry using (work, match)
        where weight > best[1] - {CLEAR_LEAD} or not coalesce(best[1] > {CLEAR_LEAD}, false)""",
    )
    rank(db, replace(job, forbidden=None), "m_contenders")
    decide(db, job, linkage.model, unless=f"contested or {DOUBT}", asking=ALWAYS_ASKED)
