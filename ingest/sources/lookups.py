"""Constants, null markers and code lookups, applied to `cleaning`."""

from ingest.config.model import Lookup
from ingest.errors import InputError
from ingest.model.shapes.inputs import inputs_of
from ingest.pipeline.tables import Tables
from ingest.sources.feed import Feed, InputFile
from ingest.sources.formats.table import read_table
from ingest.sources.table_rows import Columns


def add_constants(db: Tables, feed: Feed) -> None:
    inputs = inputs_of(feed.shapes, feed.shapes.kinds[feed.kind])
    for name, text in feed.source.constants.items():
        given = inputs[name]
        where = {"kind": feed.kind, "field": given.field, "detail": given.detail}
        db.run("delete from cleaning where kind = $kind and field = $field and detail = $detail", **where)
        db.run(
            """
            insert into cleaning by name
            select content, kind, $field as field, $detail as detail, generate_subscripts($items, 1) as n,
                unnest($items) as value
            from fresh_contents where kind = $kind""",
            **where,
            items=text.split("|") if given.many else [text],
        )


def apply_lookups(db: Tables, feed: Feed) -> None:
    """A code that is not listed gets a `problem`, unless the lookup says otherwise."""
    inputs = inputs_of(feed.shapes, feed.shapes.kinds[feed.kind])
    for name, lookup in feed.source.lookups.items():
        _load_codes(db, lookup, feed.lookup_files.get(name))
        where = {"field": inputs[name].field, "detail": inputs[name].detail}
        unlisted = "field = $field and detail = $detail and lower(value) not in (select code from codes)"
        if lookup.otherwise == "refuse":
            db.run(f"update cleaning set problem = 'is not in the lookup' where {unlisted}", **where)
        elif lookup.otherwise == "empty":
            db.run(f"delete from cleaning where {unlisted}", **where)
        db.run(
            """
            update cleaning set value = meaning from codes
            where field = $field and detail = $detail and lower(value) = code""",
            **where,
        )
    markers = [marker.strip().lower() for marker in feed.source.null]
    if markers or feed.source.lookups:
        db.run(
            "delete from cleaning where value is null or list_contains($markers::varchar[], lower(value))",
            markers=markers,
        )


def _load_codes(db: Tables, lookup: Lookup, file: InputFile | None) -> None:
    db.load("codes", "code varchar, meaning varchar", lookup.values.items())
    db.make(
        "codes", "select lower(tidy(code)) as code, tidy(meaning) as meaning from codes where tidy(code) is not null"
    )
    if not file:
        return
    layout = read_table(db, file.path, "grid", expected=[header for header in (lookup.code, lookup.value) if header])
    if layout.broken or len(layout.headers) < 2:
        raise InputError(f"the lookup table {file.name} needs a code and a value in every row")
    columns = Columns(file.name, layout.headers)
    code = columns.find(lookup.code or layout.headers[0]).replace("_", "c")
    value = columns.find(lookup.value or layout.headers[1]).replace("_", "c")
    db.run(f"""
        insert into codes select distinct lower(tidy({code})) as listed, tidy({value}) from grid
        where listed is not null and listed not in (select code from codes)""")
    if twice := db.value("select min(code) from (select code from codes group by code having count(*) > 1)"):
        raise InputError(f'the lookup table {file.name} gives the code "{twice}" two values')
