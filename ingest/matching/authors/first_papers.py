"""Lets staff who have no papers yet start with those of tonight, as on a first night."""

from ingest.matching.authors.clues import Clue
from ingest.matching.job import Job
from ingest.pipeline.tables import Tables

SURE_AT = 0.99


def lend_papers(db: Tables, job: Job) -> bool:
    """Adds their surest links to m_papers, and withdraws the questions that these bear on, as m_reopened.

    Such a link rests on an iD, an address or the home affiliation. Returns whether any question was withdrawn.
    """
    if not db.has(f"from {job.into} where decision = 'review'"):
        return False
    db.make(
        "m_lent",
        f"""select mention, person, -mention + (select min(mention) from m_papers) as paper
        from {job.into} a join m_mentions using (id) join m_persons p on p.id = a.match
        where decision = 'match' and probability >= {SURE_AT} and home
            and person not in (select person from m_papers where is_paper)
            and mention in (select mention from m_options)""",
    )
    if not db.make(
        "m_reopened",
        f"""select id, mention from m_mentions where id in (select id from {job.into} where decision = 'review')
            and mention in (select mention from m_options join m_fits using (fit) semi join m_lent using (person))""",
    ):
        return False
    db.run(f"""
        delete from m_lent where person not in (
            select person from m_reopened join m_options using (mention) join m_fits using (fit));
        delete from {job.into} where id in (select id from m_reopened);
        insert into m_papers by name
        select paper as mention, person, year, emails, true as is_paper from m_lent join m_mentions using (mention);
        insert into m_clues
        select paper, kind, clue from m_lent join m_clues using (mention) where kind <> {Clue.UNIT}""")
    return True
