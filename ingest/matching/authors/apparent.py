"""Groups the mentions that seem to be one person, whoever that is."""

from ingest.matching.authors.clues import Clue
from ingest.matching.job import Job
from ingest.pipeline.tables import Tables

TELLING = 12
"""The bits that a shared co-author must have. A name of the mentions' own that is rarer than usual adds some."""
USUAL_NAME = 16


def group_mentions(db: Tables) -> None:
    """Makes m_groups(mention, apparent), where `apparent` is the least id in the group.

    Mentions with one family name and initial are tied by an iD, an address, a telling co-author or a whole affiliation.
    A tie counts for nothing if it would join two given names, two iDs or two authors of one paper.
    """
    db.make(
        "m_named",
        """select mention, id, work, short, orcid, own_emails, affiliation,
            if(is_full, first_keys[1], null) as first, middle[1] as middle,
            least(-log2(long_share), 24) as name_bits
        from m_mentions semi join m_options using (mention) join m_commonness using (written)
        join m_own_names using (written)""",
    )
    groups = _Groups()
    for one, other in db.tuples(TIES):
        groups.join(one, other)
    db.load("m_tied", "mention integer, leader integer", ((one, groups.leader(one)) for one in list(groups.leaders)))
    # A chain of ties may still join two people through a bare initial. Such a group is split by name.
    db.make(
        "m_groups",
        f"""with led as (
            select *, coalesce(leader, mention) as component from m_named left join m_tied using (mention)),
        mixed as (select component from led group by component having not ({CONSISTENT}))
        select mention, min(id) over (partition by component, case when component in (from mixed)
            then concat_ws('|', first, middle, orcid, if(twins > 1, id, null)) end) as apparent
        from (select *, count(*) over (partition by component, work) as twins from led)""",
    )


CONSISTENT = """count(distinct work) = count(*) and min(first) is not distinct from max(first)
    and min(middle) is not distinct from max(middle) and min(orcid) is not distinct from max(orcid)"""
TIES = f"""
    with teams as materialized (
        select mention, kind, clue, -log2(share) as bits, count(*) filter (kind = {Clue.COAUTHOR})
            over (partition by mention) as size
        from (from m_clues where mention > 0 and kind <= {Clue.FULL_COAUTHOR}) join m_rarity using (clue)),
    ties as (
        select mention, hash(short, clue) as tie from teams join m_named using (mention)
        where bits + if(kind = {Clue.FULL_COAUTHOR}, 12, 0) + (name_bits - {USUAL_NAME}) / 2
            - 2 * log2(greatest(size / 3, 1)) >= {TELLING}
        union all
        select mention, hash(short, text) from (
            select mention, short,
                unnest(own_emails || [orcid, if(name_bits >= {USUAL_NAME} and contains(affiliation, ','), affiliation,
                    null)]) as text
            from m_named)
        where text is not null),
    sound as (
        select list(mention) as mentions, min(mention) as earliest from ties join m_named using (mention)
        group by tie having count(*) > 1 and {CONSISTENT})
    from (select distinct earliest, unnest(mentions) as mention from sound) where mention <> earliest"""


def group_questions(db: Tables, job: Job) -> None:
    """Sets `apparent` on review rows, so that one answer settles all that seem to be about one person.

    Where just one person fits, it stands for the name, that person and the institution, and so holds from night to
    night. Between several, only a group, one rare name or one affiliation says that the answer is the same.
    """
    if not db.has(f"from {job.into} where decision = 'review'"):
        return
    db.run(f"""
        with asked as (
            select id, count(*) > 1 as has_rivals, min(match) as person from {job.into}
            where decision = 'review' group by id),
        described as (
            select id, work, apparent, has_rivals, person, first, middle, orcid, name_bits, n.affiliation,
                if(located in ('home', 'unit'), 'home', list_min(institutions)) as institution
            from asked join m_named n using (id) left join m_groups using (mention)
            left join m_institutions using (affiliation)),
        grouped as (
            select apparent, concat_ws('|', min(person), max(first), max(middle), max(orcid), case
                when not bool_or(has_rivals) or (max(first) is not null and max(name_bits) >= 20) then min(institution)
                else coalesce(min(affiliation), apparent) end) as description
            from described group by apparent),
        named as (
            select id, if(count(*) over (partition by description, work) > 1, id, description) as description
            from described join grouped using (apparent))
        update {job.into} answer set apparent = coalesce(
            (select left(md5(min(description)), 12) from named where named.id = answer.id), id)
        where decision = 'review'""")


class _Groups:
    def __init__(self) -> None:
        self.leaders: dict[int, int] = {}

    def leader(self, mention: int) -> int:
        while self.leaders.setdefault(mention, mention) != mention:
            self.leaders[mention] = mention = self.leaders[self.leaders[mention]]
        return mention

    def join(self, one: int, other: int) -> None:
        self.leaders[self.leader(other)] = self.leader(one)
