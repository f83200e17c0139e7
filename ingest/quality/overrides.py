"""A steward's corrections. Each holds while the source sends what it sent when the correction was made."""

import json

from ingest.errors import UsageError
from ingest.pipeline.tables import Row, Tables
from ingest.sources.feed import Feed
from ingest.sources.findings import report
from ingest.state.database import Database, now
from ingest.state.suppressions import noted_by_last_night

# The cells and findings that a row of `overrides` stands for.
ITS_CELL = "c.record = o.record and c.field = o.field and coalesce(o.detail = c.detail, true)"
ITS_FINDING = """f.source = o.source and f.kind = o.kind and f.key = o.key and f.level = 'refused'
    and if(o.detail is null, split_part(f.field, '.', 1) = o.field, f.field = o.field || '.' || o.detail)"""


def stored_overrides(database: Database) -> list[tuple[object, ...]]:
    """The rows of `overrides`."""
    rows = database.tuples(
        "select id, record, fields, detail, wrong, value, cells from overrides where retired is null order by id"
    )
    return [(number, record, field, *rest) for number, record, fields, *rest in rows for field in json.loads(fields)]


def find_sent(db: Tables) -> None:
    """Makes `overriding`: the rows of `overrides` for the source at hand, with what it has `sent` for each."""
    db.make(
        "overriding",
        f"""
        with own as (from overrides join new_records using (record)),
        texts as (
            select id, c.n, c.field, c.detail, c.value from own o join new_cells c on {ITS_CELL}
            union all
            select id, 0, f.field, '', f.value from own o join read_findings f on {ITS_FINDING}),
        joined as (select id, string_agg(value, ' | ' order by n, field, detail, value) as sent from texts group by id)
        select own.*, coalesce(sent, '') as sent from own left join joined using (id)""",
    )


def apply_overrides(db: Tables, feed: Feed) -> None:
    """Adds those that are no longer needed to `spent_overrides`."""
    if not db.has("from overrides semi join new_records using (record)"):
        return
    find_sent(db)
    db.run("insert into spent_overrides select distinct id, $name from overriding where sent <> wrong", name=feed.name)
    db.run(f"""
        delete from overriding where sent <> wrong;
        delete from new_cells c where exists (from overriding o where {ITS_CELL});
        delete from read_findings f where exists (from overriding o where {ITS_FINDING});
        insert into new_cells
        select record, cell ->> 0, cell ->> 1, (cell ->> 2)::integer, cell ->> 3
        from (select record, unnest(cells::json[]) as cell from (select distinct id, record, cells from overriding));
        update new_records set mapped = list_sort(list_distinct(new_records.mapped || fields))
        from (select record, list(field) as fields from overriding group by record) o
        where o.record = new_records.record""")
    report(
        db,
        """
        select 'overridden' as level, source, kind, key, place, min(field) as field, nullif(wrong, '') as value,
            'a steward has corrected it' as problem, coalesce(nullif(overriding.value, ''), 'Leave it empty.') as fix
        from overriding group by id, source, kind, key, place, wrong, overriding.value""",
    )


def in_force(database: Database) -> list[Row]:
    """But for those of suppressed people."""
    withheld = set(noted_by_last_night(database, "suppressed_keys"))
    rows = database.rows(
        "select id, source, key, field, wrong, value, who, at, note from overrides where retired is null order by id"
    )
    return [row for row in rows if f"{row['source']}:{row['key']}" not in withheld]


def withdraw(database: Database, name: str, key: str, field: str) -> None:
    with database.transaction() as connection:
        ended = connection.execute(
            "update overrides set retired = ? where retired is null and (source, key, field) = (?, ?, ?)",
            (now(), name, key, field),
        )
    if not ended.rowcount:
        raise UsageError(f'No override is in force for {field} of {name} "{key}". `vivo-ingest override` lists them.')
