"""Tells whether an affiliation names the home institution, one of its units, or somewhere else."""

import re

from ingest.matching.contacts import EMAIL, domain_sql
from ingest.tables import Tables

INSTITUTION = r"\b(univ|inst|college|hospital|clinic|academy|polytechnic|foundation|museum|inc|ltd|gmbh|corporation)\b"
UNIT = r"\b(dept|division|faculty|school|center|lab|laboratory|section|unit|group|program|office)\b"
PUBLIC_MAIL = r"^(gmail|googlemail|yahoo|hotmail|outlook|live|icloud|aol|gmx|qq|163|126|proton|protonmail)\."
# "York University" is not named by "New York University".
OTHER_PLACE = "new|central|(?:north|south|east|west)[a-z]*"
SPELLINGS = {
    r"\buniv(?:ersi[a-z]+)?\b": "univ",
    r"\b(?:departments?|departamento|departement|dipartimento|dep)\b": "dept",
    r"\b(?:institut[a-z]*|istituto)\b": "inst",
    r"\b(?:centre|ctr)\b": "center",
    r"\b(?:of|the|and|amp|for|at|in|de|di|du|fur) ": "",
}


def phrases_sql(text: str) -> str:
    """The list of the parts of an affiliation, each in a standard spelling."""
    phrase = "fold(part)"
    for pattern, spelling in SPELLINGS.items():
        phrase = f"regexp_replace({phrase}, '{pattern}', '{spelling}', 'g')"
    parts = f"regexp_split_to_array(regexp_replace(lower({text}), '{EMAIL}', '', 'g'), '[,;|()]')"
    return f"list_filter([{phrase} for part in {parts}], lambda phrase: phrase <> '')"


def place_affiliations(db: Tables) -> None:
    """Makes m_places(affiliation, phrases, located, units), m_units(person, unit) and m_domains(domain)."""
    db.make(
        "m_places",
        f"""select affiliation, {phrases_sql("affiliation")} as phrases from (
            select affiliation from m_mentions union select affiliation from m_papers) where affiliation is not null""",
    )
    db.make(
        "m_units",
        f"""select distinct person, unit from m_rows join m_persons using (id) join (
            select units, unnest({phrases_sql("units")}) as unit from (select distinct units from m_rows where home))
        using (units)""",
    )
    _find_domains(db)
    names = _listed_names(db) or _names_from_bylines(db) or _names_like_domains(db)
    db.run("delete from m_units where unit in (select unnest($names::varchar[]))", names=names)
    _mark_places(db, names)


def _find_domains(db: Tables) -> None:
    """The home's e-mail domains are those of at least a tenth of the staff's addresses."""
    db.make(
        "m_domains",
        f"""select domain from (select {domain_sql("email")} as domain from m_rows, unnest(emails) t(email) where home)
        where not regexp_matches(domain, '{PUBLIC_MAIL}') group by domain qualify count(*) >= sum(count(*)) over () / 10""",
    )


def _listed_names(db: Tables) -> list[str]:
    """The institution is what most of the staff's lists of units have in common, if that is not itself a unit."""
    names = db.column(f"""select unit from m_units where regexp_matches(unit, '\\buniv\\b') or not regexp_matches(unit, '{UNIT}')
        group by unit having count(*) > (select count(distinct person) from m_units) / 2
        qualify count(*) = max(count(*)) over () order by unit""")
    universities = [name for name in names if "univ" in name.split()]
    return universities or [name for name in names if re.search(INSTITUTION, name)] or names


def _names_from_bylines(db: Tables) -> list[str]:
    """Failing that, it is the institution that most bylines with a home address, or a staff member's name, give."""
    return db.column(f"""
        with witnesses as (
            select email as witness, 3 as trust, affiliation from m_mentions, unnest(emails) t(email)
            where {domain_sql("email")} in (from m_domains)
            union
            select person::varchar, 1, affiliation
            from m_mentions join m_options using (mention) join m_fits using (fit) join m_persons using (person)
            where home and given_is = 'same' and family_is = 'same' and affiliation is not null),
        votes as (
            select distinct witness, trust, phrase from witnesses join m_places using (affiliation), unnest(phrases) t(phrase)
            where regexp_matches(phrase, '{INSTITUTION}'))
        select phrase from votes group by phrase
        having sum(trust) >= 3 and count(*) > (select count(distinct witness) from votes) / 3
        order by sum(trust) desc, contains(phrase, 'univ') desc, phrase limit 1""")


def _names_like_domains(db: Tables) -> list[str]:
    """Failing that, it is an institution whose name gives the domain, as University of Florida gives ufl.edu."""
    labels = db.column("select replace(split_part(domain, '.', 1), '-', '') from m_domains")
    phrases = db.column(f"""select distinct phrase from m_places, unnest(phrases) t(phrase)
        where exists (from m_domains) and regexp_matches(phrase, '{INSTITUTION}') order by phrase""")
    return [phrase for phrase in phrases if any(_abbreviates(label, phrase.split()) for label in labels)]


def _abbreviates(label: str, words: list[str]) -> bool:
    """Whether the label is the beginnings of all the words, where "university" and its like may be left out."""
    if not words:
        return not label
    word, rest = words[0], words[1:]
    if re.fullmatch(INSTITUTION, word) and _abbreviates(label, rest):
        return True
    return any(_abbreviates(label[n:], rest) for n in range(1, len(label) + 1) if word.startswith(label[:n]))


def _mark_places(db: Tables, names: list[str]) -> None:
    db.make("m_places", "select *, ' ' || array_to_string(phrases, ' , ') || ' ' as text from m_places")
    db.make(
        "m_places",
        f"""with named as (
            select affiliation, list(distinct unit) as units
            from (select affiliation, text, unnest(list_distinct(string_split(text, ' '))) as word from m_places)
            join (select distinct unit, split_part(unit, ' ', -1) as word from m_units) using (word)
            where contains(text, ' ' || unit || ' ') group by affiliation)
        select affiliation, phrases, coalesce(units, []) as units, case
            when $home <> '' and regexp_matches(regexp_replace(text, $other, ' ', 'g'), $home) then 'home'
            when list_has_all(units, phrases) then 'unit'
            when phrases = [] then null
            when $home = '' and not exists (from m_domains) then 'unclear'
            when regexp_matches(text, '{INSTITUTION}') or len(phrases) > 1 or not regexp_matches(text, '{UNIT}')
                then 'elsewhere'
            else 'unclear' end as located
        from m_places left join named using (affiliation)""",
        home="|".join(f" {name} " for name in names),
        other="|".join(f" (?:{OTHER_PLACE}) {name} " for name in names if not name.startswith("univ")) or "^$",
    )
