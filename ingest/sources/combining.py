"""Turns clean rows into records: one per key."""

from ingest.findings import report
from ingest.sources.feed import Feed, files_are, is_listing
from ingest.tables import Tables


def drop_superseded_rows(db: Tables, feed: Feed) -> None:
    """Of updates, the last wins. Rows of one listing are not versions: they are combined."""
    version = "file" if is_listing(feed.source) else "row"
    scope = "kind, key" if files_are(feed.source) == "updates" else "kind, key, file"
    db.make(
        "superseded",
        f"""
        from raw_rows qualify rank() over (partition by {scope} order by extra and not deleted, {version} desc) > 1""",
    )
    report(
        db,
        """
        select 'skipped' as level, $source as source, kind, key, place, 1 as records,
            case when deleted then 'the source has deleted it' else 'a later version replaces it' end as problem
        from (from superseded union from raw_rows where deleted) where not extra""",
        source=feed.name,
    )
    db.run("delete from raw_rows where row in (select row from superseded)")


def combine_rows(db: Tables, feed: Feed) -> None:
    """Makes `new_records` and `new_cells`."""
    db.make(
        "keyed", "select *, record_id($source, kind, key) as record from raw_rows where not deleted", source=feed.name
    )
    db.make(
        "new_records",
        """
        select record, $source as source, kind, key, arg_min(place, row) as place,
            count(*) filter (not extra) as inputs,
            list_sort(list_distinct(flatten(list(mapped)))) as mapped, count(*) as rows
        from keyed group by record, kind, key""",
        source=feed.name,
    )
    cells = "from clean_cells join keyed using (row) where record {} (select record from new_records where rows > 1)"
    db.make("new_cells", f"select record, field, detail, n, value {cells.format('not in')}")
    if db.has("from new_records where rows > 1"):
        db.make(
            "repeated",
            f"""
            select c.*, type, coalesce(many, false) as many, coalesce(many_details, false) as many_details
            from (select record, row, kind, field, detail, n, value {cells.format("in")}) c
            left join shape_inputs using (kind, field, detail)""",
        )
        _combine_single_values(db)
        _combine_lists(db)
    db.drop("keyed", "repeated", "clean_cells", "superseded")


def _combine_single_values(db: Tables) -> None:
    db.make(
        "agreed",
        """
        select record, field, detail, max(value) as value, count(distinct normal(type, value)) > 1 as disputed,
            string_agg(distinct value, ' / ' order by value) as offered
        from repeated where not many group by record, field, detail, case when many_details then value end""",
    )
    report(
        db,
        """
        select 'refused' as level, source, kind, key, place, field, offered as value,
            'rows with this key disagree' as problem, 'conflict' as rule
        from agreed join new_records using (record) where disputed""",
    )
    db.run("""
        insert into new_cells
        select record, field, detail, 1, value from agreed
        where (record, field) not in (select (record, field) from agreed where disputed)
        union all
        select distinct record, field, '', 1, null from agreed where disputed""")


def _combine_lists(db: Tables) -> None:
    """An item that several rows list counts once."""
    report(
        db,
        """
        with listed as (
            select record, field, row, list((n, detail, value) order by n, detail, value) as items from repeated
            where field in ('authors', 'editors', 'inventors') group by all)
        select 'cleaned' as level, source, kind, key, place, field,
            'rows with this key list different people, so their order is not known; put the whole list in one cell'
                as problem
        from (select record, field from listed group by all having count(distinct items) > 1)
        join new_records using (record)""",
    )
    db.run("""
        insert into new_cells
        with items as (
            select record, field, row, n, list(distinct (detail, value) order by (detail, value)) as details
            from repeated where many group by all),
        numbered as (select *, row_number() over (partition by record, field, row, details order by n) as twin
            from items),
        united as (
            select record, field, row_number() over (partition by record, field order by min(n), details, twin) as n,
                unnest(details) as cell
            from numbered group by record, field, details, twin)
        select record, field, cell[1], n, cell[2] from united""")
