"""Matches person records from a feed with known people."""

from ingest.matching.contacts import domain_sql, emails_sql, orcid_sql
from ingest.matching.decisions import decide, link_by_identifier, rank
from ingest.matching.job import Job, input_sql
from ingest.matching.model import Field, Level, load_model
from ingest.matching.names import BLOCKS_SQL, COMPARED_SQL, WRITTEN_SQL, read_names
from ingest.matching.scoring import score
from ingest.pipeline.tables import Tables, named

TEXTS = ("name", "given_name", "middle_name", "family_name", "email", "orcid", "title")
LISTS = ("units", "identifiers")
LARGEST_BLOCK = 20
"""A value that more known people share finds no candidates by itself."""

EXTRA = "other field"


def _extra_levels(outcome: str) -> list[Level]:
    return [
        Level("same, and rare", f"{outcome} between 0 and 0.001", 8),
        Level("same, and uncommon", f"{outcome} between 0 and 0.01", 6),
        Level("same", f"{outcome} between 0 and 0.1", 3),
        Level("same, but common", f"{outcome} >= 0", 1),
        Level("nearly the same", f"{outcome} = -1", 4),
        Level("same as another of their fields", f"{outcome} = -2", 4),
        Level("somewhat alike", f"{outcome} = -3", 1),
        Level("differs", f"{outcome} = -4", -3),
    ]


FIELDS = [
    Field(
        "family name",
        [
            Level("same, but common", "family_is = 'same' and family_share > 0.005", 3),
            Level("same", "family_is = 'same'", 5),
            Level("same but for an umlaut", "family_is = 'respelled'", 4.5),
            Level("one part agrees", "family_is = 'part'", 2.5),
            Level("similar spelling", "family_is = 'similar'", 2),
            Level("differs", "family_is = 'differs'", -4),
        ],
    ),
    Field(
        "given name",
        [
            Level("same, but common", "given_is = 'same' and given_share > 0.005", 4),
            Level("same", "given_is = 'same'", 5),
            Level("swapped with the family name", "given_is = 'swapped'", 4),
            Level("initial agrees", "given_is = 'initial'", 1.5),
            Level("a familiar form", "given_is = 'nickname'", 3),
            Level("is the other's middle name", "given_is = 'middle'", 1.5),
            Level("a shortened form", "given_is = 'shortened'", 1.5),
            Level("similar spelling", "given_is = 'similar'", 1.5),
            Level("differs", "given_is = 'differs'", -4),
        ],
    ),
    Field("middle name", [Level("agrees", "middle_is = 'same'", 2), Level("differs", "middle_is = 'differs'", -4)]),
    Field(
        "e-mail",
        [
            Level("same, but shared with others", "email_holders > 1", 1),
            Level("same", "email_holders = 1", 10),
            Level("another address at the same domain", "same_domain", -2.5),
        ],
    ),
    Field("ORCID iD", [Level("differs", "orcid_differs", -8)]),
    Field("identifier", [Level("differs", "identifier_differs", -8)]),
    Field("job title", [Level("same", "same_title", 1), Level("differs", "not same_title", -0.3)]),
    Field("unit", [Level("same", "same_unit", 3), Level("differs", "not same_unit", -1)]),
    Field(
        "known people",
        [
            Level("up to 100", "population <= 100", 2),
            Level("up to 1,000", "population <= 1000", 1),
            Level("over 10,000", "population > 10000", -1),
        ],
    ),
    Field(EXTRA, _extra_levels("null")),
]


def match(db: Tables, job: Job) -> None:
    if job.known is None or not job.has_known(db):
        return
    extras = _extra_columns(db, job.incoming, job.known)
    _read(db, job.incoming, "m_records", extras)
    _read(db, job.known, "m_people", extras)
    if db.has("from m_records where orcid is not null or identifiers <> []"):
        link_by_identifier(db, job, SAME_IDENTIFIER)
    if job.identifiers_only or not db.has(f"from m_records anti join {job.into} using (id)"):
        return
    read_names(db, "select written from m_records union all select written from m_people")
    _find_candidates(db, job)
    if not db.has("from m_candidates"):
        return
    _compare(db, len(extras))
    fields = [
        Field(EXTRA, _extra_levels(f"extras[{n}]"), shown_as=column.removeprefix("extra_"))
        for n, column in enumerate(extras, 1)
    ]
    model = load_model(job.kind, FIELDS + fields, job.models)
    score(db, model, "m_pairs")
    rank(db, job)
    decide(db, job, model, unless=_doubt_sql(job))


def _extra_columns(db: Tables, incoming: str, known: str) -> list[str]:
    """Those that both tables have. One value for all known people, such as a feed's name, says nothing."""
    shared = sorted(c for c in set(db.columns(incoming)) & set(db.columns(known)) if c.startswith("extra_"))
    constant = f"select count(distinct {{0}}) = 1 and count(distinct id) filter ({{0}} is not null) > 2 from {known}"
    return [column for column in shared if not db.value(constant.format(named(column)))]


def _read(db: Tables, table: str, into: str, extras: list[str]) -> None:
    values = ", ".join(f"replace(fold({named(column)}), ' ', '')" for column in extras)
    db.make(
        into,
        f"""select id, {WRITTEN_SQL} as written, {emails_sql("email")} as emails, {orcid_sql("orcid")} as orcid,
            fold(title) as title, units, [{values}]::varchar[] as extras,
            [item for item in identifiers if not ends_with(item, ':')] as identifiers
        from ({input_sql(db, table, [*TEXTS, *extras], LISTS)})""",
    )


SAME_IDENTIFIER = """
    select a.id, b.id as match, 'ORCID iD' as field, 'same ORCID iD' as says
    from m_records a join m_people b using (orcid)
    union all
    select a.id, b.id, 'identifier', 'same ' || split_part(item, ':', 1)
    from (select id, unnest(identifiers) as item from m_records) a
    join (select id, unnest(identifiers) as item from m_people) b using (item)"""


def _find_candidates(db: Tables, job: Job) -> None:
    """Pairs that share a key: the name, an address, an extra value, or a part of the name with one of those."""
    keys = f"""select distinct id, key, key = whole as is_whole from (
        select id, 'whole ' || family || ' ' || given as whole, unnest({BLOCKS_SQL} || emails || extras
            || [whole, 'family ' || family, 'given ' || given || ' ' || family[1], 'end ' || given || ' ' || family[-1]]
            || [family || '+' || value for value in extras || units] || [given || '+' || value for value in extras]
            || [extras[n] || '+' || extras[n + 1] for n in range(1, len(extras))]) as key
        from {{}} left join m_names using (written)) where key is not null"""
    db.make(
        "m_candidates",
        f"""select distinct a.id, b.id as match
        from ({keys.format("m_records")}) a
        join (from ({keys.format("m_people")}) qualify count(*) over (partition by key) <= {LARGEST_BLOCK}
            or (is_whole and row_number() over (partition by key order by id) <= {LARGEST_BLOCK})) b using (key)
        where a.id not in (select id from {job.into})""",
    )


def _compare(db: Tables, extra_count: int) -> None:
    """Makes m_pairs. A person with several rows is compared by the best of them, field by field."""
    _count_values(db, extra_count)
    extras = ", ".join(_extra_sql(n) for n in range(1, extra_count + 1))
    domains, schemes = f"[{domain_sql('e')} for e in emails]", "[split_part(i, ':', 1) for i in identifiers]"
    side = f"(select *, {domains} as domains, {schemes} as schemes from TABLE left join m_names using (written))"
    db.make(
        "m_pairs",
        f"""select id, match, arg_min(family_is, (family_is, given_is)) as family_is,
            arg_min(given_is, (family_is, given_is)) as given_is, min(middle_is) as middle_is,
            arg_min(family_share, (family_is, given_is, family_share)) as family_share,
            arg_min(given_share, (family_is, given_is, given_share)) as given_share,
            min(email_holders) as email_holders, bool_or(same_domain) as same_domain,
            bool_or(orcid_differs) as orcid_differs, bool_or(identifier_differs) as identifier_differs,
            bool_or(same_title) as same_title, bool_or(same_unit) as same_unit, max(population) as population,
            [{", ".join(f"max(extras[{n}])" for n in range(1, extra_count + 1))}]::double[] as extras
        from (
            select a.id, b.id as match, {COMPARED_SQL}, b.family_share, b.given_share, b.population,
                if(list_has_any(a.emails, b.emails), b.email_holders, null) as email_holders,
                list_has_any(a.domains, b.domains) as same_domain, a.orcid <> b.orcid as orcid_differs,
                list_has_any(a.schemes, b.schemes) as identifier_differs, a.title = b.title as same_title,
                if(a.units = [] or b.units = [], null, list_has_any(a.units, b.units)) as same_unit,
                [{extras}]::double[] as extras
            from m_candidates c join {side.replace("TABLE", "m_records")} a on a.id = c.id
            join {side.replace("TABLE", "m_counted")} b on b.id = c.match)
        group by id, match""",
    )


def _count_values(db: Tables, extra_count: int) -> None:
    """Makes m_counted: m_people, with how many known people share each of the values."""
    # A few people cannot show that a value is rare, but one with a number in it, like a date or an address, surely is.
    shares = ", ".join(
        f"""count(distinct id) over (partition by extras[{n}])
            / (population + if(len(extras[{n}]) > 5 and regexp_matches(extras[{n}], '[0-9]'), 500, 0))"""
        for n in range(1, extra_count + 1)
    )
    db.make(
        "m_counted",
        f"""with holders as (
            select id, min(holders) as email_holders from (
                select id, count(distinct id) over (partition by email) as holders
                from m_people, unnest(emails) t(email)) group by id)
        select m_people.*, email_holders, population, [{shares}]::double[] as extra_shares,
            (count(distinct id) over (partition by family) - 1) / (population + 500) as family_share,
            (count(distinct id) over (partition by first) - 1) / (population + 500) as given_share
        from m_people left join m_names using (written) left join holders using (id),
            (select count(distinct id) as population from m_people)""",
    )


def _extra_sql(n: int) -> str:
    """The share of known people with an equal value, or else a negative code that `_extra_levels` reads."""
    ours, theirs = f"a.extras[{n}]", f"b.extras[{n}]"
    return f"""case when {ours} = {theirs} then b.extra_shares[{n}]
        when len({ours}) > 5 and list_contains(b.extras, {ours}) then -2
        when {ours} is null or {theirs} is null then null
        when jaro_similarity({ours}, {theirs}) < 0.8 then -4
        when len({ours}) > 8 and damerau_levenshtein({ours}[:99], {theirs}[:99]) <= 2 then -1
        when len({ours}) > 8 or damerau_levenshtein({ours}, {theirs}[:99]) = 1 then -3 else -4 end"""


def _doubt_sql(job: Job) -> str:
    """Pairs that no score makes sure: with little but the name to go on, it must be whole, unopposed and unclaimed."""
    agreeing = "len([e for e in extras if e between 0 and 0.1 or e in (-1, -2)])"
    whole_name = "family_is in ('same', 'respelled') and given_is in ('same', 'swapped')"
    opposed = "middle_is = 'differs' or same_domain or list_min(extras) <= -3"
    claimed = f"""match in (select match from {job.into} where decision = 'match')
        or match in (select match from m_ranked where probability > 0.5 group by match having count(*) > 1)"""
    return f"""orcid_differs or identifier_differs or case
        when {agreeing} > 1 then false
        when given_is = 'differs' then true
        when email_holders = 1 or {agreeing} = 1 then false
        when {whole_name} or (family_is = 'same' and given_is = 'nickname' and same_unit) then {opposed} or {claimed}
        else true end"""
