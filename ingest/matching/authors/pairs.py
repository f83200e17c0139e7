"""Compares each open mention with the profiles of the people whose name fits."""

from ingest.matching.authors.clues import Clue
from ingest.matching.contacts import domain_sql
from ingest.matching.job import Job
from ingest.pipeline.tables import Tables

CROWD = 25
"""A clue that more namesakes share tells none of them apart, and is dropped to keep the work bounded."""
FEW = 4
"""So many namesakes are candidates even if they share no clue with the mention."""
COMMUNITY = 2000
"""`chance` is how many people would fit a name by chance: among the staff, or else among so many."""
SMOOTHING = 10
"""A profile counts as its own papers plus so many average ones."""

# Candidates anyway: the few likeliest by name, one more for each that a verdict rules out, and the iD's holder.
WITHOUT_A_CLUE = f"""
    select mention, fit, person from m_asked join (from m_profiles where turn <= {FEW}) using (fit)
    union all
    select mention, fit, person from (
        select mention, fit, unnest(range({FEW} + 1, {FEW} + 1 + count(*))) as turn
        from m_barred join m_asked using (mention) semi join m_profiles using (fit, person) group by mention, fit)
    join m_profiles using (fit, turn)
    union all
    select mention, fit, person from m_asked
    join (select mention, coalesce(orcid, guessed_orcid) as orcid from m_traits
        where coalesce(orcid, guessed_orcid) is not null) using (mention)
    join (select fit, person, unnest(orcids) as orcid from m_profiles) using (fit, orcid)"""


def prepare(db: Tables, job: Job) -> None:
    """Makes what no round changes: m_traits, of each mention with a candidate, and m_barred(mention, person)."""
    domains = f"[{domain_sql('email')} for email in emails]"
    db.make(
        "m_traits",
        f"""select mention, work, year, orcid, guessed_orcid, located, long_share, short_share, words, place_words,
            units <> [] as names_unit, emails <> [] as has_email, has_coauthors, has_venue,
            has_email and list_has_any({domains}, (select coalesce(list(domain), []) from m_domains)) as home_email
        from m_mentions semi join m_options using (mention) join m_commonness using (written)
        join (select work, len(authors) > 1 as has_coauthors, venue is not null as has_venue from m_works) using (work)
        left join (select affiliation, located, units from m_places) using (affiliation)
        left join (select work, count(*) as words from m_work_clues where kind = {Clue.WORD} group by work) using (work)
        left join (select mention, count(*) as place_words from m_own_clues where kind = {Clue.PLACE_WORD} group by all)
            using (mention)""",
    )
    db.load("m_barred", "mention integer, person integer")
    if job.forbidden:
        db.run(f"""insert into m_barred select distinct mention, person from {job.forbidden} verdict
            join m_mentions m on m.id = verdict.id::varchar join m_persons p on p.id = verdict.match::varchar""")


def compare(db: Tables) -> str:
    """A bracketed query for the pairs of the mentions in m_open.

    A profile is a person's known rows and their links in m_links.
    A pair's `id` is the mention's number and its `match` the person's, which keeps the many rows small.
    """
    db.make("m_asked", "from m_options semi join m_open using (mention)")
    _build_profiles(db)
    _find_shared_clues(db)
    return f"""(
        select mention as id, person as match, work, located, names_unit, has_email, has_coauthors, has_venue,
            home_email, home, papers, with_email, has_unit, family_is, given_is, middle_is, namesakes, unlinked,
            list_contains(orcids, orcid) as same_orcid, list_contains(orcids, guessed_orcid) as same_guessed_orcid,
            if(given_is = 'initial', short_share, coalesce(long_share, short_share)) / if(middle_is = 'same', 20, 1)
                * if(home, (select count(*) from m_persons), {COMMUNITY}) as chance,
            if(year is not null and first_year is not null, greatest(first_year - year, year - last_year, 0), null)
                as years_apart,
            same_unit, same_email, same_domain, same_full_coauthor, coalesce(coauthor_bits, 0) as coauthor_bits,
            coalesce(venue_bits, 0) as venue_bits, coalesce(venue_word_bits, 0) as venue_word_bits,
            if(words > 0 and papers > 0, coalesce(word_bits, 0) + words * {_unseen_sql("papers")}, null) as topic_bits,
            if(place_words > 0 and placed > 0, coalesce(place_bits, 0) / place_words + {_unseen_sql("placed")}, null)
                as place_bits
        from m_shared join m_traits using (mention) join m_profiles using (fit, person)
        anti join m_links using (work, person) anti join m_barred using (mention, person))"""


def _unseen_sql(papers: str) -> str:
    """What a word weighs that is on none of a person's papers."""
    return f"log2({SMOOTHING} / ({papers} + {SMOOTHING}))"


def _build_profiles(db: Tables) -> None:
    """Makes m_owned, the papers of everyone who fits an open mention, and m_profiles, with a row for each such fit."""
    db.make("m_asked_fits", "from m_fits semi join m_asked using (fit)")
    db.make(
        "m_owned",
        f"""from (
            select mention, person, year, is_paper, emails <> [] as has_email,
                mention in (select mention from m_own_clues where kind = {Clue.PLACE_WORD} and mention < 0) as is_placed
            from m_papers
            union all
            select mention, person, year, true, emails <> [], coalesce(place_words > 0, false)
            from m_links join m_mentions using (mention)
            left join (select mention, place_words from m_traits) using (mention))
        semi join m_asked_fits using (person)""",
    )
    db.make(
        "m_profiles",
        """select *, row_number() over (partition by fit order by family_is, given_is, papers desc, person) as turn
        from m_asked_fits join (select person, home, orcids from m_persons) using (person)
        join (
            select person, count(*) filter (is_paper) as papers, min(year) as first_year, max(year) as last_year,
                count(*) filter (is_placed) as placed, bool_or(has_email) as with_email,
                person in (select person from m_units) as has_unit
            from m_owned group by person) using (person)
        join (
            select fit, count(*) - 1 as unlinked from m_options anti join m_links using (mention) group by fit)
            using (fit)""",
    )


def _find_shared_clues(db: Tables) -> None:
    """Makes m_shared, a row per candidate. Bits are summed in whole hundredths, so row order cannot change a sum."""

    def bits(*kinds: Clue) -> str:
        return f"sum(if(kind in ({', '.join(map(str, kinds))}), hundredths, null)) / 100"

    # The xor is a quick first test of whether anyone asks for a clue; the join below is the exact one.
    # `is true` keeps the planner from hashing the larger side. One shared word alone makes nobody a candidate.
    db.make(
        "m_shared",
        f"""with asked as materialized (select mention, fit, clue from m_asked join m_clues using (mention)),
        held as (
            select fit, person, clue, kind, count(*) as times
            from m_owned join m_asked_fits using (person) join m_clues using (mention)
            where (kind <> {Clue.UNIT} or mention < 0)
                and (xor(clue, fit) in (select xor(clue, fit) from asked)) is true
            group by all),
        telling as (from held qualify count(*) over (partition by fit, clue) <= {CROWD}),
        weighed as (
            select fit, person, clue, kind, (100 * case kind
                when {Clue.COAUTHOR} then greatest(-log2(share) - 8, 1) * (1 + log2(times) / 4)
                when {Clue.FULL_COAUTHOR} then greatest(-log2(share), 4)
                else log2(1 + times / ({SMOOTHING} * share)) end)::integer as hundredths
            from telling join m_rarity using (clue))
        select mention, fit, person, {bits(Clue.COAUTHOR, Clue.FULL_COAUTHOR)} as coauthor_bits,
            bool_or(kind = {Clue.FULL_COAUTHOR}) as same_full_coauthor,
            {bits(Clue.WORD)} as word_bits, {bits(Clue.VENUE)} as venue_bits,
            {bits(Clue.VENUE_WORD)} as venue_word_bits,
            {bits(Clue.PLACE_WORD)} as place_bits, bool_or(kind = {Clue.UNIT}) as same_unit,
            bool_or(kind = {Clue.EMAIL}) as same_email, bool_or(kind = {Clue.DOMAIN}) as same_domain
        from (
            select mention, fit, person, kind, hundredths from asked join weighed using (fit, clue)
            union all by name ({WITHOUT_A_CLUE}))
        group by all having count(*) > 1 or bool_or(kind is null or kind not in ({Clue.WORD}, {Clue.VENUE_WORD}))""",
    )
