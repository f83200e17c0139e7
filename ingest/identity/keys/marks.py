"""Boils records down to *marks*: the values by which one thing is told from another."""

from collections import defaultdict

from ingest.pipeline.tables import Tables

Marks = dict[str, frozenset[str]]
UNKNOWN = "?"  # a reference whose key names nobody yet
NAME_PARTS = ("given_name", "middle_name", "family_name")
DATES = ("start", "end", "date")
OWN_NUMBERS = ("email", "award_number", "local_number", "iri")  # they tell things apart, but are no identifiers
KEY_SUFFIX = " key"  # after a field that holds other things' keys, which may have moved too
FIRST_ITEMS = 8


def marks_sql(records: str, cells: str, references: str) -> str:
    """A query for (record, field, value). `references` has the (record, field, value) of the entities that keys mean.

    Marks outlive their records, so all but names, dates and references are kept as hashes.
    """
    return f"""
        with given as (
            select record, kind, field, detail, n, value from {cells} join {records} using (record)
            where value is not null and not contains(field, ':') and n <= {FIRST_ITEMS}
                and detail in ('', 'id', 'name', 'title', 'family_name', 'group'))
        select distinct record, field || if(detail = 'id', '{KEY_SUFFIX}', '') as field, case
            when given.field in {NAME_PARTS + DATES} and detail = '' then value
            when given.field in (label_field, caption_field) and detail = '' then gist(value)
            else digest(if(length(value) > 200, value, gist(value)))::varchar end as value
        from given join shape_kinds using (kind) anti join {references} using (record, field)
        union all
        select record, field, value from {references} semi join {records} using (record)"""


def read_marks(db: Tables, table: str) -> defaultdict[int, Marks]:
    marks: defaultdict[int, Marks] = defaultdict(dict)
    for record, field, values in db.tuples(f"select record, field, list(value) from {table} group by all"):
        marks[record][field] = frozenset(values)
    return marks
