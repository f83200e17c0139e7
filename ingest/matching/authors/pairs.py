"""Compares each open mention with the profiles of the people whose name fits."""

from ingest.matching.authors.clues import Clue
from ingest.matching.contacts import domain_sql
from ingest.matching.job import Job
from ingest.tables import Tables

CROWD = 25
"""A clue that more namesakes share tells none of them apart, and is dropped to keep the work bounded."""
FEW = 4
"""So many namesakes are candidates even if they share no clue with the mention."""
COMMUNITY = 2000
"""`chance` is how many people would fit a name by chance: among the staff, or else among so many."""
SMOOTHING = 10
"""A profile counts as its own papers plus so many average ones."""


def compare(db: Tables, job: Job) -> None:
    """Makes m_pairs for the mentions in m_open. A profile is a person's known rows and their links in m_links."""
    db.make("m_asked", "from m_options semi join m_open using (mention)")
    db.make("m_asked_fits", "from m_fits semi join m_asked using (fit)")
    _build_profiles(db)
    _find_shared_clues(db)
    db.make(
        "m_pairs",
        f"""select asked.* exclude (year, orcid), p.id as match, person, p.home, papers, with_email, has_unit,
            f.* exclude (fit, person), unlinked, list_contains(orcids, orcid) as same_orcid,
            if(given_is = 'initial', short_share, coalesce(long_share, short_share)) / if(middle_is = 'same', 20, 1)
                * if(p.home, (select count(*) from m_persons), {COMMUNITY}) as chance,
            if(year is not null and first_year is not null, greatest(first_year - year, year - last_year, 0), null)
                as years_apart,
            same_unit, same_email, same_domain, same_full_coauthor, coalesce(coauthor_bits, 0) as coauthor_bits,
            coalesce(venue_bits, 0) as venue_bits, coalesce(venue_word_bits, 0) as venue_word_bits,
            if(words > 0 and papers > 0, coalesce(word_bits, 0) + words * {_unseen_sql("papers")}, null) as topic_bits,
            if(place_words > 0 and placed > 0, coalesce(place_bits, 0) / place_words + {_unseen_sql("placed")}, null)
                as place_bits
        from ({_candidates_sql(job)}) join ({_mentions_sql()}) asked using (mention)
        join m_asked_fits f using (fit, person) join m_persons p using (person) join m_profiles using (person)
        join (select fit, count(*) - 1 as unlinked from m_options anti join m_links using (mention) group by fit)
            using (fit)
        left join m_shared using (mention, fit, person) anti join m_links using (work, person)
        where {job.allows("asked.id", "p.id")}""",
    )


def _mentions_sql() -> str:
    domains = f"[{domain_sql('email')} for email in emails]"
    return f"""
        select mention, id, work, year, orcid, located, long_share, short_share, words, place_words,
            units <> [] as names_unit, emails <> [] as has_email, coauthors <> [] as has_coauthors,
            venue is not null as has_venue,
            has_email and list_has_any({domains}, (select coalesce(list(domain), []) from m_domains)) as home_email
        from m_mentions semi join m_open using (mention) join m_commonness using (written)
        left join m_places using (affiliation)
        left join (
            select mention, count_if(kind = {Clue.WORD}) as words, count_if(kind = {Clue.PLACE_WORD}) as place_words
            from m_clues semi join m_open using (mention) group by mention) using (mention)"""


def _unseen_sql(papers: str) -> str:
    """What a word weighs that is on none of a person's papers."""
    return f"log2({SMOOTHING} / ({papers} + {SMOOTHING}))"


def _build_profiles(db: Tables) -> None:
    db.make(
        "m_owned",
        """from (
            select mention, person, year, is_paper, emails <> [] as has_email from m_papers
            union all
            select mention, person, year, true, emails <> [] from m_links join m_mentions using (mention))
        semi join m_asked_fits using (person)""",
    )
    db.make(
        "m_profiles",
        f"""select person, count(*) filter (is_paper) as papers, min(year) as first_year, max(year) as last_year,
            count(*) filter (mention in (select mention from m_own_clues where kind = {Clue.PLACE_WORD})) as placed,
            bool_or(has_email) as with_email, person in (select person from m_units) as has_unit
        from m_owned group by person""",
    )


def _find_shared_clues(db: Tables) -> None:
    """Makes m_shared. Bits are summed in whole hundredths, so that the order of the rows cannot change a sum."""

    def bits(*kinds: Clue) -> str:
        return f"sum(hundredths) filter (kind in ({', '.join(map(str, kinds))})) / 100"

    db.make(
        "m_shared",
        f"""with held as (
            select person, clue, kind, count(*) as times from m_owned join m_clues using (mention)
            where kind <> {Clue.UNIT} or mention < 0 group by all),
        hits as (
            select mention, fit, person, kind, clue, times, count(*) over (partition by mention, fit, clue) as holders
            from (select mention, fit, clue from m_asked join m_clues using (mention))
            join (select fit, person, clue, kind, times from m_asked_fits join held using (person)) using (fit, clue)),
        weighed as (
            select *, (100 * case kind
                when {Clue.COAUTHOR} then greatest(-log2(share) - 8, 1) * (1 + log2(times) / 4)
                when {Clue.FULL_COAUTHOR} then greatest(-log2(share), 4)
                else log2(1 + times / ({SMOOTHING} * share)) end)::integer as hundredths
            from hits join m_rarity using (clue) where holders <= {CROWD})
        select mention, fit, person, {bits(Clue.COAUTHOR, Clue.FULL_COAUTHOR)} as coauthor_bits,
            bool_or(kind = {Clue.FULL_COAUTHOR}) as same_full_coauthor,
            {bits(Clue.WORD)} as word_bits, {bits(Clue.VENUE)} as venue_bits,
            {bits(Clue.VENUE_WORD)} as venue_word_bits,
            {bits(Clue.PLACE_WORD)} as place_bits, bool_or(kind = {Clue.UNIT}) as same_unit,
            bool_or(kind = {Clue.EMAIL}) as same_email, bool_or(kind = {Clue.DOMAIN}) as same_domain
        from weighed group by all""",
    )


def _candidates_sql(job: Job) -> str:
    """People who share a clue or an iD, and the few likeliest by name. A verdict against those brings in the others."""
    judged = f"select id::varchar from {job.forbidden}" if job.forbidden else "select '' where false"
    return f"""
        select mention, fit, person from m_shared
        union
        select mention, fit, person from m_asked join (
            select fit, person from m_asked_fits join m_profiles using (person)
            qualify row_number() over (partition by fit order by family_is, given_is, papers desc, person) <= {FEW})
        using (fit)
        union
        select mention, fit, person from m_asked join m_asked_fits using (fit)
        where mention in (select mention from m_mentions where orcid is not null or id in ({judged}))"""
