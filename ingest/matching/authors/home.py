"""Tells whether an affiliation names the home institution, one of its units, or somewhere else."""

import re
from collections import Counter
from itertools import takewhile

from ingest.matching.contacts import EMAIL, domain_sql
from ingest.pipeline.tables import Tables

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
    """Makes m_places(affiliation, phrases, units, located), m_units(person, unit) and m_domains(domain).

    `located` is 'home', 'unit' (only names of our units), 'elsewhere' or 'unclear'.
    """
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
    listed = _listed_names(db)
    names = [name for name in listed if _is_institution(name)] or _names_from_bylines(db) or _names_like_domains(db)
    names = names or listed
    db.run("delete from m_units where unit in (select unnest($names::varchar[]))", names=" , ".join(names).split(" , "))
    _mark_places(db, names)


def _is_institution(name: str) -> bool:
    return bool(re.search(INSTITUTION, name)) and not name.startswith("college")


def _find_domains(db: Tables) -> None:
    """The home's e-mail domains are those of at least a tenth of the staff's addresses."""
    db.make(
        "m_domains",
        f"""select domain from (select {domain_sql("email")} as domain from m_rows, unnest(emails) t(email) where home)
        where not regexp_matches(domain, '{PUBLIC_MAIL}')
        group by domain qualify count(*) >= sum(count(*)) over () / 10""",
    )


def _listed_names(db: Tables) -> list[str]:
    """The institution is what most of the staff's lists of units have in common, if that is not itself a unit."""
    lists = db.tuples(f"""select {phrases_sql("units")}, count(distinct id) from m_rows where units is not null
        group by units order by all""")
    holders: Counter[str] = Counter()
    for phrases, people in lists:
        holders.update(dict.fromkeys(phrases, people))
    needed = max(sum(people for _, people in lists) // 2 + 1, max(holders.values(), default=0) * 0.9)
    common = {p for p, people in holders.items() if people >= needed and ("univ" in p or not re.search(UNIT, p))}
    phrases = max(([p for p in phrases if p in common] for phrases, _ in lists), key=len, default=[])
    for at, phrase in enumerate(phrases):
        if "univ" in phrase.split():  # what follows is its campus, as in "University of California, San Diego"
            campus = takewhile(lambda part: not re.search(INSTITUTION, part), phrases[at + 1 :])
            return [" , ".join([phrase, *campus])]
    return phrases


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
            select distinct witness, trust, phrase
            from witnesses join m_places using (affiliation), unnest(phrases) t(phrase)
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
            when phrases = [] then null
            when names_home and ($is_distinct or not contains(text, ' univ ')) then 'home'
            when list_has_all(units, phrases) then 'unit'
            when $home = '' or names_home then 'unclear'
            when regexp_matches(text, '{INSTITUTION}') then 'elsewhere'
            when units <> [] or (len(phrases) = 1 and regexp_matches(text, '{UNIT}')) then 'unclear'
            else 'elsewhere' end as located
        from (
            select *, $home <> '' and regexp_matches(regexp_replace(text, $other, ' ', 'g'), $home) as names_home
            from m_places) left join named using (affiliation)""",
        home="|".join(f" {name.replace(' , ', ' (?:, )?')} " for name in names),
        other="|".join(f" (?:{OTHER_PLACE}) {name} " for name in names if not name.startswith("univ")) or "^$",
        is_distinct=any(map(_is_institution, names)),
    )
