"""Turns clean rows into records: one per key."""

from ingest.pipeline.tables import Tables, quoted
from ingest.sources.feed import Feed, files_are, is_listing
from ingest.sources.findings import report
from ingest.sources.shared_keys import reject_mixed_records


def find_live_rows(db: Tables, feed: Feed) -> None:
    """Makes `live_rows` of the `source_rows` that count, `shared_records` of those with several, and `deleted_records`.

    Of updates, the last wins. Rows of one listing are not versions: they are combined.
    """
    version = "file" if is_listing(feed.source) else "row"
    scope = "record" if files_are(feed.source) == "updates" else "record, file"
    db.run(f"""
        create or replace table row_versions as
        select row, record, deleted,
            rank() over (partition by {scope} order by extra and not deleted, {version} desc) > 1 as superseded
        from source_rows
        where record in (select record from source_rows group by record having count(*) > 1 or bool_or(deleted));

        create or replace table shared_records as
        select record from row_versions where not (superseded or deleted) group by record having count(*) > 1;

        create or replace table deleted_records as select record from row_versions where deleted and not superseded;

        create or replace view live_rows as
        from source_rows anti join (from row_versions where superseded or deleted) using (row)""")
    if db.has("from row_versions"):
        report(
            db,
            """
            select 'skipped' as level, $source as source, kind, key, place, 1 as records,
                if(deleted, 'the source has deleted it', 'a later version replaces it') as problem
            from source_rows anti join live_rows using (row) where not extra""",
            source=feed.name,
        )


def combine_rows(db: Tables, feed: Feed, cells: str) -> None:
    """Makes `new_records` and `new_cells` from `live_rows`, given a query for each content's clean cells."""
    single, source = "(from live_rows anti join shared_records using (record))", quoted(feed.name)
    db.run(f"""
        create or replace table new_records as
        select record, {source} as source, kind, key, place, (not extra)::bigint as inputs,
            {_fields("mapped")} as mapped
        from {single};

        create or replace table new_cells as
        select record, field, detail, n, value from ({cells}) join {single} using (content)""")
    if not db.has("from shared_records"):
        return
    several = "(from live_rows semi join shared_records using (record))"
    db.run(f"""
        insert into new_records
        select record, {source}, kind, key, arg_min(place, row), count(*) filter (not extra),
            list_sort(list_distinct({_fields("string_agg(distinct nullif(mapped, ''), ' ')")}))
        from {several} group by record, kind, key;

        create or replace table repeated as
        select record, row, field, detail, n, value, type, coalesce(many, false) as many,
            coalesce(many_details, false) as many_details
        from ({cells}) join {several} using (content) left join shape_inputs using (kind, field, detail)""")
    _combine_single_values(db)
    _combine_lists(db)
    reject_mixed_records(db, feed)
    db.drop("repeated", "agreed", "unordered")


def _fields(mapped: str) -> str:
    return f"if({mapped} <> '', string_split({mapped}, ' '), [])"


def _combine_single_values(db: Tables) -> None:
    db.make(
        "agreed",
        """
        with amounts as (select distinct record, field, value from repeated where type = 'amount'),
        in_two_currencies as (
            select (record, field) from amounts a join amounts b using (record, field)
            where not currencies_fit(split_part(a.value, ' ', 2), split_part(b.value, ' ', 2)))
        select record, field, detail, max(value) as value,
            count(distinct normal(type, value)) > 1 or (record, field) in (from in_two_currencies) as disputed,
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
    """An item that several rows list counts once. The order of rows means nothing, so it ranks nobody."""
    db.make(
        "unordered",
        """
        with listed as (
            select record, field, row, list((n, detail, value) order by n, detail, value) as items,
                bool_or(detail = 'rank') as ranked
            from repeated where field in ('authors', 'editors', 'inventors') group by all)
        select record, field from listed group by all having count(distinct items) > 1 and not bool_or(ranked)""",
    )
    report(
        db,
        """
        select 'cleaned' as level, source, kind, key, place, field,
            'rows with this key list different people, so their order is not known; put the whole list in one cell, '
                || 'or give ' || field || '.rank' as problem
        from unordered join new_records using (record)""",
    )
    db.run("""
        insert into new_cells
        with items as (
            select record, field, row, n, list(distinct (detail, value) order by (detail, value)) as details
            from repeated where many group by all),
        numbered as (
            select *, row_number() over (partition by record, field, row, details order by n) as twin from items),
        united as (
            select record, field, row_number() over (partition by record, field order by min(n), details, twin) as n,
                unnest(details) as cell
            from numbered group by record, field, details, twin)
        select record, field, cell[1], n, cell[2] from united""")
    db.run("""
        insert into new_cells
        select distinct record, field, 'unranked', n, 'true'
        from new_cells semi join unordered using (record, field)""")
