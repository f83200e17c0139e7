"""Makes the tables that Splink compares: one with a row per mention, and one with a row per name of each candidate.

Each list of clues holds only those that the other side has under a fitting name, and is null if there are none. A known
person's list has the clues' weights beside it, in hundredths of a bit, so that no sum depends on the order of rows.
"""

from collections.abc import Sequence

from ingest.matching.authors.clues import Clue, clue_sql
from ingest.matching.contacts import domain_sql
from ingest.matching.job import Job
from ingest.matching.linkage import align_columns
from ingest.matching.names import NAME_COLUMNS
from ingest.pipeline.tables import Tables

CROWD = 25
"""A clue that more namesakes share tells none of them apart, and is dropped to keep the work bounded."""
FEW = 4
"""So many namesakes are candidates even if they share no clue with the mention."""
SMOOTHING = 10
"""A profile counts as its own papers plus so many average ones."""

LISTS = {
    "coauthors": (Clue.COAUTHOR, Clue.FULL_COAUTHOR),
    "words": (Clue.WORD,),
    "venues": (Clue.VENUE,),
    "venue_words": (Clue.VENUE_WORD,),
    "institutions": (Clue.INSTITUTION,),
    "place_words": (Clue.PLACE_WORD,),
    "department_words": (Clue.DEPARTMENT_WORD,),
    "units": (Clue.UNIT,),
    "emails": (Clue.EMAIL,),
    "domains": (Clue.DOMAIN,),
}
WEIGHED = ("coauthors", "words", "venues", "venue_words", "institutions", "place_words")
GROUP_LISTS = {name: LISTS[name] for name in ("coauthors", "words", "venues", "institutions", "units")}
GROUP_LISTS["contacts"] = (Clue.EMAIL, Clue.ORCID)
BLOCKING = (Clue.COAUTHOR, Clue.VENUE, Clue.INSTITUTION, Clue.UNIT, Clue.EMAIL, Clue.ORCID)


def prepare(db: Tables, job: Job, tables: Sequence[str], among: str = "m_mentions") -> None:
    incoming, known = tables
    db.make(
        "m_asked",
        f"""select mention, fit, apparent from m_options join m_groups using (mention)
        semi join (from {among} anti join {job.into} using (id)) using (mention)""",
    )
    _describe_profiles(db)
    _find_shared_clues(db)
    _count_verdicts(db, job)
    db.make(incoming, _incoming_sql())
    db.make(known, _known_sql())
    align_columns(db, incoming, known)


def _lists_sql(lists: dict[str, tuple[Clue, ...]], item: str = "clue", name: str = "{}") -> str:
    return ", ".join(
        f"list({item}) filter (kind in ({', '.join(map(str, kinds))})) as {name.format(column)}"
        for column, kinds in lists.items()
    )


def _describe_profiles(db: Tables) -> None:
    """Makes m_profiles, of each candidate, and m_turns(fit, person, name, turn), with the likeliest by name first."""
    db.make(
        "m_profiles",
        f"""with candidates as (select person from m_fits semi join m_asked using (fit)),
        counted as (
            select person, count(distinct clue) filter (kind = {Clue.COAUTHOR}) as team_size,
                count(distinct mention) filter (kind = {Clue.PLACE_WORD}) as placed,
                bool_or(kind = {Clue.DEPARTMENT_WORD}) as has_department
            from m_papers semi join candidates using (person) join m_clues using (mention) group by person)
        select person, id, home, orcids, nullif(count(*) filter (is_paper), 0) as papers, min(year) as first_year,
            max(year) as last_year, nullif(team_size, 0) as team_size, nullif(placed, 0) as placed, has_department,
            nullif(bool_or(emails <> []), false) as has_email, person in (select person from m_units) as has_unit
        from m_papers semi join candidates using (person) join m_persons using (person) left join counted using (person)
        group by person, id, home, orcids, team_size, placed, has_department""",
    )
    db.make(
        "m_turns",
        """select fit, person, name, family_is, given_is, middle_is,
            row_number() over (partition by fit order by family_is, given_is, middle_is, papers desc, person) as turn
        from m_fits semi join m_asked using (fit) join m_profiles using (person)""",
    )


def _find_shared_clues(db: Tables) -> None:
    """Makes m_held, the candidates' clues that a group with a fitting name has, and m_met, those of such groups."""
    # The xor is a quick first test of whether anyone asks for a clue; `is true` keeps the smaller side hashed.
    db.make(
        "m_wanted_clues",
        f"""with offered as (select clue from m_clues where mention < 0),
        guessed as (
            select mention, {Clue.ORCID}, {clue_sql(Clue.ORCID, "guessed_orcid")} from m_mentions
            where guessed_orcid is not null)
        select distinct fit, apparent, kind, clue
        from (select distinct fit, apparent from m_asked) join m_groups using (apparent)
        join (from m_clues where mention > 0 and clue in (from offered) union all from guessed) using (mention)""",
    )
    db.make(
        "m_held",
        f"""with held as (
            select fit, person, name, turn, kind, clue, count(*) as times
            from m_papers join m_turns using (person) join m_clues using (mention)
            where (xor(clue, fit) in (select xor(clue, fit) from m_wanted_clues)) is true group by all)
        select * exclude (times), (100 * case kind
            when {Clue.COAUTHOR} then log2(1 + times / (8 * (team_size + 16) * share))
            when {Clue.FULL_COAUTHOR} then -log2(share)
            else log2(1 + times / ({SMOOTHING} * share)) end)::integer as hundredths
        from (from held qualify count(*) over (partition by fit, clue) <= {CROWD})
        join m_rarity using (clue) join (select person, team_size from m_profiles) using (person)""",
    )
    db.make("m_met", "from m_wanted_clues semi join m_held using (fit, clue)")


def _count_verdicts(db: Tables, job: Job) -> None:
    """Makes m_extra_turns: each namesake whom a verdict rules out brings in the next."""
    db.load("m_extra_turns", "mention integer, fit integer, turn bigint")
    if job.forbidden:
        db.run(f"""insert into m_extra_turns
            select mention, fit, unnest(range({FEW} + 1, {FEW} + 1 + count(distinct person)))
            from {job.forbidden} verdict
            join m_mentions m on m.id = verdict.id::varchar join m_persons p on p.id = verdict.match::varchar
            join m_asked using (mention) semi join m_turns using (fit, person) group by mention, fit""")


def _incoming_sql() -> str:
    domains = f"[{domain_sql('email')} for email in m.emails]"
    counts = {"team_size": Clue.COAUTHOR, "word_count": Clue.WORD, "venue_word_count": Clue.VENUE_WORD}
    counts |= {"place_word_count": Clue.PLACE_WORD, "department_word_count": Clue.DEPARTMENT_WORD}
    counted = ", ".join(f"nullif(count_if(kind = {kind}), 0) as {name}" for name, kind in counts.items())
    return f"""
        with keys as (
            select mention, list(distinct key) as keys from (
                select mention, hash(fit) as key from m_asked
                union all select mention, hash(fit, turn) from m_extra_turns
                union all select mention, hash(fit, clue) from m_asked join (
                    from m_met semi join (from m_held where turn > {FEW}) using (fit, clue)
                    where kind in {tuple(map(int, BLOCKING))}) using (fit, apparent))
            group by mention),
        own as (
            select mention, {_lists_sql(LISTS)}
            from m_clues join m_groups using (mention) semi join m_met using (apparent, clue) group by mention),
        counted as (
            select mention, {counted}
            from m_clues semi join m_asked using (mention) group by mention),
        traits as materialized (
            select mention, apparent, located, p.units <> [] as names_unit, nullif(m.emails <> [], false) as has_email,
                coalesce(has_email and list_has_any({domains}, (select coalesce(list(domain), []) from m_domains)),
                    false)
                    as home_email
            from m_mentions m join m_groups using (mention) semi join m_asked using (apparent)
            left join m_places p using (affiliation)),
        groups as (
            select apparent, count(*) as group_size, bool_or(located = 'home' or home_email) as group_at_home,
                bool_and(located = 'elsewhere') as group_elsewhere
            from traits group by apparent having count(*) > 1),
        group_words as (
            select apparent, count(distinct clue) as group_word_count from m_groups semi join groups using (apparent)
            join (from m_clues where kind = {Clue.WORD}) using (mention) group by apparent),
        group_lists as (
            select apparent, {_lists_sql(GROUP_LISTS, name="group_{}")}
            from (select distinct apparent, kind, clue from m_met) semi join groups using (apparent) group by apparent),
        group_names as (
            select apparent, list(distinct called) as called from m_called join m_groups using (mention)
            semi join m_asked using (apparent) group by apparent),
        rivals as (
            select fit, count(*) as namesakes from (from m_turns qualify 1 = rank() over (partition by fit order by
                family_is not in ('same', 'respelled'), middle_is = 'differs', given_is, middle_is = 'missing'))
            group by fit),
        crowds as (
            select mention, max(namesakes) as namesakes, max(bearers) - 1 as bearers
            from (select *, count(*) over (partition by fit) as bearers from m_options) join rivals using (fit)
            group by mention)
        select row_number() over (order by id) as unique_id, id, keys, work, year, orcid, guessed_orcid,
            {NAME_COLUMNS}, short as short_name, short_share, short_share as tf_short_name,
            coalesce(long, short) as long_name, long_share,
                if(is_full, family_share * given_share, short_share) as tf_long_name,
            called, namesakes, bearers, traits.* exclude (mention, apparent), counted.* exclude (mention),
            own.* exclude (mention), groups.* exclude (apparent), group_word_count, group_lists.* exclude (apparent)
        from keys join (select * exclude (emails) from m_mentions) using (mention) join traits using (mention)
        join crowds using (mention) join m_own_names using (written) join m_commonness using (written)
        join m_frequencies using (written)
        left join own using (mention) left join counted using (mention) left join groups using (apparent)
        left join group_words using (apparent) left join group_lists using (apparent)
        left join group_names using (apparent)"""


def _known_sql() -> str:
    weights = _lists_sql({name: LISTS[name] for name in WEIGHED}, "hundredths", "{}_bits")
    return f"""
        with keys as (
            select person, name, list(distinct key) as keys from (
                select person, name, if(turn <= {FEW}, hash(fit), hash(fit, turn)) as key from m_turns
                union all select person, name, hash(fit, clue) from m_held
                where turn > {FEW} and kind in {tuple(map(int, BLOCKING))})
            group by person, name),
        own as (
            select person, name, {_lists_sql(LISTS | {"contacts": GROUP_LISTS["contacts"]})}, {weights}
            from (select distinct person, name, kind, clue, hundredths from m_held) group by person, name),
        names as (
            select person, list(distinct called) as called from m_called join m_papers using (mention) group by person)
        select -row_number() over (order by person, written) as unique_id, keys, {NAME_COLUMNS}, called,
            m_profiles.* exclude (person), own.* exclude (person, name)
        from keys join m_own_names using (name) join m_profiles using (person) left join own using (person, name)
        left join names using (person)"""
