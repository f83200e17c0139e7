"""Makes the tables that Splink compares: m_incoming and m_known, with a row for each name of each person."""

from ingest.matching.contacts import domain_sql, emails_sql, orcid_sql
from ingest.matching.frequencies import measure_names
from ingest.matching.job import Job, input_sql
from ingest.matching.names import BLOCKS_SQL, NAME_COLUMNS, WRITTEN_SQL, read_names
from ingest.pipeline.tables import Tables, named

TEXTS = ("name", "given_name", "middle_name", "family_name", "email", "orcid", "title")
LISTS = ("units", "identifiers")
LARGEST_BLOCK = 20
"""A value that more known people share finds no candidates by itself."""

SAME_IDENTIFIER = """
    select a.id, b.id as match, 'ORCID iD' as field, 'same ORCID iD' as says
    from m_records a join m_people b using (orcid)
    union all
    select a.id, b.id, 'identifier', 'same ' || split_part(item, ':', 1)
    from (select id, unnest(identifiers) as item from m_records) a
    join (select id, unnest(identifiers) as item from m_people) b using (item)"""
# The name, an address, a value of the site's own, or a part of the name with one of those.
KEYS = f"""select distinct id, key, key = whole as is_whole from (
    select id, 'whole ' || family || ' ' || given as whole, unnest({BLOCKS_SQL} || emails || own
        || [whole, 'family ' || family, 'given ' || given || ' ' || family[1], 'end ' || given || ' ' || family[-1]]
        || [family || '+' || value for value in own || units] || [given || '+' || value for value in own]
        || [own[n] || '+' || own[n + 1] for n in range(1, len(own))]) as key
    from {{}} left join m_names using (written)) where key is not null"""


def read_people(db: Tables, table: str, into: str, own_columns: list[str]) -> None:
    values = ", ".join(f"replace(fold({named(column)}), ' ', '')" for column in own_columns)
    db.make(
        into,
        f"""select id, {WRITTEN_SQL} as written, {emails_sql("email")} as emails, {orcid_sql("orcid")} as orcid,
            fold(title) as title, units, [{values}]::varchar[] as own,
            [item for item in identifiers if not ends_with(item, ':')] as identifiers
        from ({input_sql(db, table, [*TEXTS, *own_columns], LISTS)})""",
    )


def prepare(db: Tables, job: Job, own_count: int) -> bool:
    """Returns whether any record shares a key with a known person."""
    read_names(db, "select written from m_records union all select written from m_people")
    db.make("m_record_keys", f"from ({KEYS.format('m_records')}) anti join {job.into} using (id)")
    found = db.make(
        "m_people_keys",
        f"""from ({KEYS.format("m_people")}) semi join m_record_keys using (key)
        qualify count(*) over (partition by key) <= {LARGEST_BLOCK}
            or (is_whole and row_number() over (partition by key order by id) <= {LARGEST_BLOCK})""",
    )
    if found:
        measure_names(db, "m_names")
        _count_values(db)
        db.make(
            "m_incoming", _side_sql("m_records", "m_record_keys semi join m_people_keys using (key)", "", own_count)
        )
        db.make("m_known", _side_sql("m_people", "m_people_keys", "-", own_count))
    return bool(found)


def _count_values(db: Tables) -> None:
    """Makes m_shares: the share of the known people who have each value of the site's own columns."""
    # A few people cannot show that a value is rare, but one with a number in it, like a date or an address, surely is.
    db.make(
        "m_shares",
        """select n, value, greatest(2 ** -12, count(distinct id) / ((select count(distinct id) from m_people)
            + if(len(value) > 5 and regexp_matches(value, '[0-9]'), 500, 0))) as share
        from (select id, unnest(own) as value, generate_subscripts(own, 1) as n from m_people) group by n, value""",
    )


def _side_sql(people: str, keys: str, sign: str, own_count: int) -> str:
    """All that a person's rows say is gathered on each of their names."""

    def gathered(items: str) -> str:
        return f"nullif(list_distinct(flatten(list({items}))), [])"

    numbers = range(1, own_count + 1)
    own = "".join(f", max(own[{n}]) as own_{n}" for n in numbers)
    shares = "".join(f", (select share from m_shares where n = {n} and value = own_{n}) as tf_own_{n}" for n in numbers)
    return f"""
        with keyed as (select id, list(hash(key)) as keys from {keys} group by id),
        holders as (
            select id, min(holders) as email_holders from (
                select id, count(distinct id) over (partition by email) as holders from {people},
                    unnest(emails) t(email))
            group by id),
        persons as (
            select id, {gathered("emails")} as emails, {gathered(f"[{domain_sql('e')} for e in emails]")} as domains,
                {gathered("[orcid]")} as orcids, {gathered("[split_part(i, ':', 1) for i in identifiers]")} as schemes,
                {gathered("[title]")} as titles, {gathered("units")} as units, {gathered("own")} as own_values,
                null::varchar as own_0, null::double as tf_own_0 {own}
            from {people} semi join keyed using (id) group by id)
        select {sign}row_number() over (order by id, written) as unique_id, keys, persons.*, email_holders {shares},
            {NAME_COLUMNS}, family_share as tf_family, given_share as tf_first,
            (select count(distinct id) from m_people) as population
        from (select distinct id, written from {people}) join keyed using (id) join persons using (id)
        left join holders using (id) left join m_names using (written) left join m_frequencies using (written)"""
