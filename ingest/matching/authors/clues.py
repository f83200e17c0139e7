"""Breaks papers into clues (co-authors, title words, venue, affiliation, addresses) and measures their rarity."""

from enum import IntEnum

from ingest.matching.authors.mentions import number_sql
from ingest.matching.contacts import domain_sql
from ingest.matching.names import read_names
from ingest.pipeline.tables import Tables

STOP_WORDS = """the and for with from into via are its their that this how what can not using based towards toward new
    study analysis approach between through under over journal proceedings conference international annual"""
STEM = 5
"""Words are compared by their first letters, which does for most endings in most languages."""


class Clue(IntEnum):
    COAUTHOR = 1  # family name and initial
    FULL_COAUTHOR = 2
    WORD = 3
    VENUE = 4
    VENUE_WORD = 5
    PLACE_WORD = 6
    UNIT = 7
    EMAIL = 8
    DOMAIN = 9


def collect_clues(db: Tables) -> None:
    """Makes m_clues(mention, kind, clue), for mentions with a candidate and known rows, and m_rarity(clue, share)."""
    columns = "mention, work, written, affiliation, emails"
    db.make(
        "m_sources",
        f"""select {columns} from m_mentions semi join m_options using (mention)
        union all select {columns} from m_papers""",
    )
    _measure_names(db)
    db.make("m_work_clues", f"select work, kind::utinyint as kind, clue from ({_work_clues_sql()})")
    db.make(
        "m_own_clues",
        f"""select distinct mention, kind::utinyint as kind, {_clue_sql("kind", "text")} as clue
        from ({_own_clues_sql()})""",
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

    The estimate goes by all the names at hand, among a thousand imagined others so that a small site's are rare.
    """
    db.run("alter table m_names rename to m_own_names")
    read_names(db, "select unnest(authors) from m_works except select written from m_own_names")
    db.make(
        "m_commonness",
        f"""with names as (
            select written, family_keys[1] as family, coalesce(first_keys[1], '') as first, is_full
            from (from m_own_names union all from m_names)),
        people as (select distinct family, first from names where is_full or family not in (
            select family from names where is_full and family is not null)),
        families as (select family, count(*) as n from people group by all),
        firsts as (select first, count(*) as n from people group by all),
        initials as (select first[1] as initial, count(*) as n from people group by all),
        everyone as (select count(*) + 1000 as total from people)
        select written, {_clue_sql(Clue.COAUTHOR, "family || ' ' || first[1]")} as short,
            if(is_full, {_clue_sql(Clue.FULL_COAUTHOR, "family || ' ' || first")}, null) as long,
            (coalesce(families.n, 1) - 0.8) / total * (coalesce(initials.n, 0) + 50) / total as short_share,
            if(is_full, (families.n - 0.8) / total * (firsts.n - 0.8) / total, null) as long_share
        from names left join families using (family) left join firsts using (first)
        left join initials on initial = first[1], everyone""",
    )


def _clue_sql(kind: str | Clue, text: str) -> str:
    return number_sql(f"{kind} || {text}")


def _words_sql(text: str) -> str:
    return f"""unnest(list_distinct([word[:{STEM}] for word in string_split(fold({text}), ' ')
        if len(word) > 2 and word not in {tuple(STOP_WORDS.split())}]))"""


def _work_clues_sql() -> str:
    return f"""
        with authors as (
            select distinct work, short, long
            from (select work, unnest(authors) as written from m_works) join m_commonness using (written)),
        venues as (
            select venue, {Clue.VENUE} as kind, fold(venue) as text from (select distinct venue from m_works)
            union all select venue, {Clue.VENUE_WORD}, {_words_sql("venue")} from (select distinct venue from m_works))
        from (
            select distinct work, {Clue.COAUTHOR} as kind, short as clue from authors
            union all select work, {Clue.FULL_COAUTHOR}, long from authors
            union all select work, {Clue.WORD}, {_clue_sql(Clue.WORD, "word")}
            from (select work, {_words_sql("title")} as word from m_works)
            union all select work, kind, clue
            from m_works join (select *, {_clue_sql("kind", "text")} as clue from venues) using (venue))
        where clue is not null"""


def _own_clues_sql() -> str:
    """The words of a home affiliation are left out: the institution and the unit are weighed as such."""
    return f"""
        select mention, {Clue.PLACE_WORD} as kind, text from m_sources join (
            select affiliation, {_words_sql("array_to_string(phrases, ' ')")} as text
            from m_places where located is distinct from 'home') using (affiliation)
        union all select mention, {Clue.UNIT}, unnest(units)
        from m_sources join m_places using (affiliation) where mention > 0
        union all select mention, {Clue.UNIT}, unit from m_units join (
            select person, min(mention) as mention from m_papers group by person) using (person)
        union all select mention, {Clue.EMAIL}, unnest(emails) from m_sources
        union all select mention, {Clue.DOMAIN}, {domain_sql("email")} from m_sources, unnest(emails) t(email)"""


def _measure_clues(db: Tables) -> None:
    """A co-author's share comes from the name, since a close colleague is on many papers without being common."""
    db.make(
        "m_rarity",
        f"""select clue, count(*) / ((select count(*) from m_works) + 500) as share
        from m_work_clues where kind > {Clue.FULL_COAUTHOR} group by clue
        union all
        select clue, count(*) / ((select count(affiliation) from m_sources) + 500) from m_own_clues group by clue
        union all
        select short, max(short_share) from m_commonness group by short
        union all
        select long, max(long_share / short_share) from m_commonness group by long""",
    )
