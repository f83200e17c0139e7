"""Groups the questions that seem to be about one person, so that one answer settles them."""

from itertools import groupby

from ingest.matching.authors.clues import Clue
from ingest.matching.job import Job
from ingest.pipeline.tables import Tables

TELLING_COAUTHOR = 2**-13
"""A shared co-author joins two mentions only if no more than this share of people have that name."""
TELLING_NAME = 2**-20
"""Likewise for the mentions' own full name."""


def group_questions(db: Tables, job: Job) -> None:
    """Sets `apparent` on review rows to the least id in the group.

    Mentions with the same best candidate are joined by an iD, an address, a co-author, a rare full name, or the same
    name with the same affiliation. Two mentions of one paper are never in one group.
    """
    if not db.has(f"from {job.into} where decision = 'review'"):
        return
    groups = _Groups()
    for _, rows in groupby(db.tuples(_ties_sql(job)), key=lambda row: row[0]):
        first, *others = (groups.of(mention, work) for _, mention, work in rows)
        for other in others:
            groups.join(first, other)
    db.load("m_apparent", "id varchar, apparent varchar", ((one, groups.leader(one)) for one in list(groups.leaders)))
    db.run(f"""update {job.into} answer set apparent = coalesce(
        (select apparent from m_apparent where m_apparent.id = answer.id), id) where decision = 'review'""")


def _ties_sql(job: Job) -> str:
    return f"""
        with asked as (
            select id, mention, work, written, orcid, own_emails, affiliation, candidate from m_mentions join (
                select id, arg_min(match, (-probability, match)) as candidate from {job.into}
                where decision = 'review' group by id) using (id)),
        ties as (
            select mention, 'co-author ' || clue as tie from m_clues join m_rarity using (clue)
            where mention in (select mention from asked)
                and (kind = {Clue.FULL_COAUTHOR} or (kind = {Clue.COAUTHOR} and share <= {TELLING_COAUTHOR}))
            union select mention, unnest(own_emails || [orcid, written || ' at ' || fold(affiliation)]) from asked
            union select mention, 'name ' || long || coalesce(located, '')
            from asked join m_commonness using (written) left join m_places using (affiliation)
            where long_share <= {TELLING_NAME} and located is distinct from 'elsewhere')
        select min(id) over same || tie, id, work from asked join ties using (mention) where tie is not null
        window same as (partition by candidate, tie) qualify count(*) over same > 1 order by all"""


class _Groups:
    def __init__(self) -> None:
        self.leaders: dict[str, str] = {}
        self.works: dict[str, set[int]] = {}

    def of(self, mention: str, work: int) -> str:
        if mention not in self.leaders:
            self.leaders[mention], self.works[mention] = mention, {work}
        return mention

    def leader(self, mention: str) -> str:
        while self.leaders[mention] != mention:
            self.leaders[mention] = mention = self.leaders[self.leaders[mention]]
        return mention

    def join(self, one: str, other: str) -> None:
        kept, gone = sorted((self.leader(one), self.leader(other)))
        if self.works[kept].isdisjoint(self.works[gone]):
            smaller, larger = sorted((self.works[kept], self.works.pop(gone)), key=len)
            larger |= smaller
            self.leaders[gone], self.works[kept] = kept, larger
