"""Reads one source into `records` and `cells`, given what it held last night in `last_records` and `last_cells`."""

import datetime

from ingest.findings import FINDINGS, report
from ingest.quality.gate import admit
from ingest.quality.rules import spare_near_keys
from ingest.quality.tables import start_quality
from ingest.shapes.model import Shapes
from ingest.sources.cells import load_inputs
from ingest.sources.feed import Feed
from ingest.sources.parsing import Reading
from ingest.sql import listed, quoted
from ingest.tables import Tables

# `inputs` counts the input records behind a record, and `mapped` names the fields that its source speaks of.
# `print` changes whenever one of its cells does, whatever their order.
RECORDS = (
    "record bigint, source varchar, kind varchar, key varchar, place varchar, inputs bigint, mapped varchar[], "
    "seen varchar, print bigint"
)
# `n` is an item's place in a list, and `detail` a field of that item. A null value marks the field as unknown.
CELLS = "record bigint, field varchar, detail varchar, n integer, value varchar"
PRINT = "(sum(hash(hash(field, detail, n, quick_hash(value))) >> 1) % 9223372036854775807)::bigint"


def start_reading(db: Tables, shapes: Shapes, origins: dict[str, str]) -> None:
    """Makes the empty tables. A record's id holds its source's first name, its `origin`, and so outlives a renaming."""
    load_inputs(db, shapes)
    start_quality(db)
    for table, schema in (("records", RECORDS), ("cells", CELLS), ("findings", FINDINGS)):
        db.load(table, schema)
    cases = "".join(f"when {quoted(name)} then {quoted(origin)} " for name, origin in origins.items())
    db.run(f"""
        create or replace macro record_id(source, kind, key) as
            digest(case source when '' then '' {cases} else source end || '|' || kind || '|' || key)""")


def read_source(db: Tables, feed: Feed, today: str) -> Reading:
    """Raises InputError, having added no record, if the source cannot be read or a rule stops it."""
    reading = admit(
        db, feed, datetime.date.fromisoformat(today) if today else datetime.datetime.now(datetime.UTC).date()
    )
    _keep_last_good_values(db, feed)
    db.run(
        f"""
        insert into records by name
        select * exclude (print), $today as seen, coalesce(print, 0) as print
        from new_records left join (select record, {PRINT} as print from new_cells group by record) using (record)""",
        today=today,
    )
    _take_cells(db)
    _keep_absent_records(db, feed, reading)
    db.drop("new_records")
    return reading


def hold_source(db: Tables, name: str) -> None:
    """Puts a source back to its last good state."""
    db.run("delete from cells where record in (select record from records where source = $name)", name=name)
    db.run("delete from records where source = $name", name=name)
    db.run("delete from findings where source = $name and level <> 'stopped'", name=name)
    db.make("kept", "from last_records where source = $name", name=name)
    _keep(db)


def _take_cells(db: Tables) -> None:
    """Moves `new_cells` into `cells`, by copying whichever is smaller."""
    if db.value("select (select count(*) from new_cells) > (select count(*) from cells)"):
        db.run("insert into new_cells from cells; drop table cells; alter table new_cells rename to cells")
    else:
        db.run("insert into cells from new_cells; drop table new_cells")


def _keep_last_good_values(db: Tables, feed: Feed) -> None:
    """A field that VIVO cannot do without is never emptied, and a refused value gives way to the one before it."""
    required = {name for kind in feed.shapes.kinds.values() for name, field in kind.fields.items() if field.required}
    db.make(
        "unknown_fields",
        f"""
        with needed as materialized (
            select record, field from new_records join shape_fields using (kind)
            where required and list_contains(mapped, field)),
        refused as materialized (
            select record, kind, field from new_cells join new_records using (record) where value is null)
        select record, field, true as blank
        from needed anti join (from new_cells where field in {listed(sorted(required))}) using (record, field)
        union all
        select record, field, false from refused join shape_fields using (kind, field) where not many""",
    )
    if not (fields := db.column("select distinct field from unknown_fields")):
        return
    db.make(
        "last_values",
        f"from last_cells semi join unknown_fields using (record, field) where field in {listed(fields)}",
    )
    report(
        db,
        """
        select 'refused' as level, source, kind, key, place, field, 'the value is missing' as problem,
            'required' as rule
        from unknown_fields join new_records using (record) semi join last_values using (record, field)
        anti join (from findings where rule = 'required') using (source, kind, key, field)
        where blank""",
    )
    db.run(f"""
        insert into new_cells select record, field, '', 1, null from unknown_fields where blank;
        create or replace table last_good as
        from last_values semi join (
            select record, field
            from unknown_fields join new_records using (record) join shape_fields using (kind, field)
            where not many) using (record, field)
        where value is not null;
        delete from new_cells c using last_good g
        where c.record = g.record and c.field = g.field and c.field in {listed(fields)};
        insert into new_cells by name from last_good""")


def _keep_absent_records(db: Tables, feed: Feed, reading: Reading) -> None:
    db.make(
        "kept",
        """
        select *, $proven and key not in (
            select key from findings where source = $name and level = 'rejected' and key is not null) as absent
        from last_records anti join new_records using (record) anti join deleted_records using (record)
        where source = $name""",
        name=feed.name,
        proven=reading.proves_absence,
    )
    if not db.has("from kept"):
        return
    if reading.discards and len(feed.source.key) > 1:
        spare_near_keys(db)
    if feed.absent == "retract":
        db.run("delete from kept where absent")
    if feed.absent == "end":  # what had not begun cannot end
        db.run("""
            delete from kept where absent
                and exists (from last_cells c where c.record = kept.record and field = 'start' and value > seen)""")
    _keep(db)
    if feed.absent == "end":
        _end_open_periods(db)


def _keep(db: Tables) -> None:
    if db.has("from kept"):
        db.run("insert into records select record, source, kind, key, place, 0, mapped, seen, print from kept")
        db.run("insert into cells by name from last_cells semi join kept using (record)")


def _end_open_periods(db: Tables) -> None:
    db.make(
        "ending",
        """
        select record, seen from kept where absent and kind in (select kind from shape_fields where field = 'end')
            and not exists (from last_cells c where c.record = kept.record and field = 'end' and value <= seen)""",
    )
    db.run("delete from cells where field = 'end' and record in (select record from ending)")
    db.run("insert into cells select record, 'end', '', 1, seen from ending")
    db.run(f"""
        update records set mapped = list_sort(list_distinct(mapped || ['end'])), print = ended.print
        from (select record, {PRINT} as print from cells semi join ending using (record) group by record) ended
        where ended.record = records.record""")
