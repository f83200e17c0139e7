"""Fills missing values, where a source asks for it."""

from ingest.errors import InputError
from ingest.pipeline.tables import Tables
from ingest.quality.tables import FILLED
from ingest.quality.trial import cells_of
from ingest.sources.feed import Feed
from ingest.sources.findings import report

NUMBER = "split_part(value, ' ', 1)::decimal(38, 6)"


def fill_missing(db: Tables, feed: Feed) -> None:
    for field, way in feed.source.fill.items():
        if value := _typical(db, feed, field, way):
            _fill(db, feed, field, value, f"the {way.replace('-', ' ')} value")
    for field, text in feed.source.fill_with.items():
        try:
            cells = cells_of(feed, field, text)
        except InputError as error:
            raise InputError(f"fill_with: {error}") from error
        for *_, value in cells:
            _fill(db, feed, field, value, "a constant")


def _typical(db: Tables, feed: Feed, field: str, way: str) -> str | None:
    values = """
        from new_cells join new_records using (record)
        where kind = $kind and field = $field and value is not null and not is_placeholder(value)"""
    if way == "most-frequent":
        query = f"select value {values} group by value order by count(*) desc, value limit 1"
    else:
        digits = 0 if feed.shapes.kinds[feed.kind].fields[field].value_type == "integer" else 2
        query = f"""
            select regexp_replace(printf('%.{digits}f', {way}({NUMBER})::double), '\\.00$', '')
                || coalesce(' ' || nullif(max(split_part(value, ' ', 2)), ''), '')
            {values} having count(distinct nullif(split_part(value, ' ', 2), '')) < 2"""  # currencies do not mix
    found: str | None = db.value(query, kind=feed.kind, field=field)
    return found


def _fill(db: Tables, feed: Feed, field: str, value: str, words: str) -> None:
    db.make(
        "unfilled",
        f"""
        from new_records where kind = $kind
            and record not in (select record from new_cells where field in ($field, '{FILLED}' || $field))""",
        kind=feed.kind,
        field=field,
    )
    given = {"field": field, "value": value}
    db.run(f"insert into new_cells select record, '{FILLED}' || $field, '', 1, $value from unfilled", **given)
    db.run(
        "update new_records set mapped = list_sort(list_distinct(mapped || [$field])) where kind = $kind",
        kind=feed.kind,
        field=field,
    )
    report(
        db,
        """
        select 'filled' as level, source, kind, key, place, $field as field, $value as value,
            'it was missing, and is filled with ' || $words as problem from unfilled""",
        **given,
        words=words,
    )
