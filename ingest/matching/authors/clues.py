"""Breaks papers into clues (co-authors, title words, venue, affiliation, addresses) and measures their rarity."""

from enum import IntEnum

from ingest.matching.authors.institutions import parts_sql
from ingest.matching.authors.mentions import number_sql
from ingest.matching.contacts import domain_sql
from ingest.matching.frequencies import measure_names
from ingest.matching.names import read_names
from ingest.pipeline.tables import Tables

STOP_WORDS = """the and for with from into via are its their that this how what can not using based towards toward new
    study analysis approach between through under over journal proceedings conference international annual
    dept division univ"""
STEM = 5
"""Words are compared by their first letters, which does for most endings in most languages."""
COMPATRIOTS = "case origin when 'KR' then 16 when 'IN' then 8 when 'CN' then 3 else 1 end"
"""How much commoner a name is among the co-authors of those who have such names than among all authors."""


class Clue(IntEnum):
    COAUTHOR = 1  # family name and initial
    FULL_COAUTHOR = 2
    WORD = 3
    VENUE = 4
    VENUE_WORD = 5
    INSTITUTION = 6
    PLACE_WORD = 7
    DEPARTMENT_WORD = 8
    UNIT = 9  # one of the home institution's
    EMAIL = 10
    DOMAIN = 11
    ORCID = 12


def collect_clues(db: Tables) -> None:
    """Makes m_clues(mention, kind, clue), for mentions with a candidate and known rows, and m_rarity(clue, share)."""
    columns = "mention, work, written, affiliation, emails, orcid"
    db.make(
        "m_sources",
        f"""select {columns} from m_mentions semi join m_options using (mention)
        union all select {columns} from m_papers""",
    )
    _measure_names(db)
    db.make("m_work_clues", f"select work, kind::utinyint as kind, clue from ({_work_clues_sql()})")
    db.make("m_institutions", parts_sql())
    db.make(
        "m_own_clues",
        f"""select distinct mention, kind::utinyint as kind, {clue_sql("kind", "text")} as clue
        from ({_own_clues_sql()}) where text is not null""",
    )
    _measure_clues(db)
    db.make(
        "m_clues",
        """select mention, kind, clue from m_sources join m_commonness using (written) join m_work_clues using (work)
        where clue is distinct from short and clue is distinct from long
        union all from m_own_clues""",
    )


def _measure_names(db: Tables) -> None:
    """Makes m_commonness: each name as a `short` and a `long` clue, and the share of people expected to have it.

    A name's long form has the given name or, failing that, all the initials.
    """
    db.run("alter table m_names rename to m_own_names")
    read_names(db, "select unnest(authors) from m_works except select written from m_own_names")
    db.make("m_all_names", "from m_own_names union all from m_names")
    measure_names(db, "m_all_names")
    rest = "case when is_full then first_keys[1] when len(initials) > 1 then initials end"
    db.make(
        "m_commonness",
        f"""select written, {clue_sql(Clue.COAUTHOR, "family_keys[1] || ' ' || coalesce(first[1], '')")} as short,
            {clue_sql(Clue.FULL_COAUTHOR, f"family_keys[1] || ' ' || {rest}")} as long,
            family_share * initial_share as short_share,
            family_share * least(given_share, initial_share / if(len(initials) > 1, 12, 1)) as long_share,
            {COMPATRIOTS} as compatriots
        from m_all_names join m_frequencies using (written)""",
    )


def clue_sql(kind: str | Clue, text: str) -> str:
    return number_sql(f"{kind} || {text}")


def _words_sql(text: str) -> str:
    return f"""unnest(list_distinct([word[:{STEM}] for word in string_split(fold({text}), ' ')
        if len(word) > 2 and word not in {tuple(STOP_WORDS.split())}]))"""


def _work_clues_sql() -> str:
    # Without its numbers, a conference is one venue from year to year.
    venue = r"nullif(regexp_replace(fold(venue), '\b\d\w* ?', '', 'g'), '')"
    return f"""
        with authors as (
            select distinct work, short, long
            from (select work, unnest(authors) as written from m_works) join m_commonness using (written)),
        venues as (
            select venue, {Clue.VENUE} as kind, {venue} as text from (select distinct venue from m_works)
            union all select venue, {Clue.VENUE_WORD}, {_words_sql("venue")} from (select distinct venue from m_works))
        from (
            select distinct work, {Clue.COAUTHOR} as kind, short as clue from authors
            union all select distinct work, {Clue.FULL_COAUTHOR}, long from authors
            union all select work, {Clue.WORD}, {clue_sql(Clue.WORD, "word")}
            from (select work, {_words_sql("title")} as word from m_works)
            union all select work, kind, clue
            from m_works join (select *, {clue_sql("kind", "text")} as clue from venues) using (venue))
        where clue is not null"""


def _own_clues_sql() -> str:
    """The words of a home affiliation are left out: the institution and the unit are weighed as such."""
    away = "from m_institutions where located is distinct from 'home'"
    return f"""
        select mention, kind, text from m_sources join (
            select affiliation, {Clue.INSTITUTION} as kind, unnest(institutions) as text {away}
            union all select affiliation, {Clue.PLACE_WORD}, {_words_sql("place")} {away}
            union all select affiliation, {Clue.DEPARTMENT_WORD}, {_words_sql("department")} {away})
            using (affiliation)
        union all select mention, {Clue.UNIT}, unnest(units)
        from m_sources join m_places using (affiliation) where mention > 0
        union all select mention, {Clue.UNIT}, unit from m_units join (
            select person, min(mention) as mention from m_papers group by person) using (person)
        union all select mention, {Clue.EMAIL}, unnest(emails) from m_sources
        union all select mention, {Clue.DOMAIN}, {domain_sql("email")} from m_sources, unnest(emails) t(email)
        union all select mention, {Clue.ORCID}, orcid from m_sources"""


def _measure_clues(db: Tables) -> None:
    """A co-author's share comes from the name, since a close colleague is on many papers without being common."""
    db.make(
        "m_rarity",
        f"""select clue, count(*) / ((select count(*) from m_works) + 500) as share
        from m_work_clues where kind > {Clue.FULL_COAUTHOR} group by clue
        union all
        select clue, count(*) / ((select count(affiliation) from m_sources) + 500) from m_own_clues group by clue
        union all
        select short, max(short_share * compatriots) from m_commonness group by short
        union all
        select long, max(long_share / short_share) from m_commonness group by long""",
    )
