"""Reads one source into `read_records` and `read_cells`, given what it held last night."""

import datetime

from ingest.model.shapes.model import Shapes
from ingest.pipeline.sql import listed, quoted
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.quality.gate import admit
from ingest.quality.rules import spare_near_keys
from ingest.quality.tables import HEADERS, MEASURES, load_macros
from ingest.sources.cells import load_inputs
from ingest.sources.feed import Feed
from ingest.sources.findings import report
from ingest.sources.parsing import Reading
from ingest.state.tables import CELLS, FINDINGS, RECORDS

READING_INPUTS = """
    last_records last_cells last_headers last_days overrides choices source_origins shape_kinds shape_fields
    shape_individuals kind_classes term_names ancestry"""
READ_TABLES = {
    "read_records": RECORDS,
    "read_cells": CELLS,
    "read_findings": FINDINGS,
    "headers": HEADERS,
    "extraction_measures": MEASURES,
    "spent_overrides": "id bigint, source varchar",
}
LAST_SEEN = "select r.* replace (coalesce(seen, day) as seen) from last_records r left join last_days using (source)"
FINGERPRINT = "(sum(hash(hash(field, detail, n, quick_hash(value))) >> 1) % 9223372036854775807)::bigint"


def start_reading(db: Tables, shapes: Shapes) -> None:
    load_inputs(db, shapes)
    load_macros(db)
    db.run("; ".join(f"create or replace table {table} ({columns})" for table, columns in READ_TABLES.items()))


@step(reads="", makes="source_origins")
def note_origins(db: Tables, origins: dict[str, str]) -> None:
    """A step that uses the macro `record_id` reads this table, so that it runs again when the macro changes."""
    define_record_ids(db, origins)
    db.load("source_origins", "source varchar, origin varchar", [("", ""), *origins.items()])


def define_record_ids(db: Tables, origins: dict[str, str]) -> None:
    """A record's id holds its source's first name, its `origin`, and so outlives a renaming."""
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
        insert into read_records by name
        select * exclude (fingerprint), coalesce(fingerprint, 0) as fingerprint
        from new_records left join (select record, {FINGERPRINT} as fingerprint from new_cells
            group by record) using (record)""",
    )
    _take_cells(db)
    _keep_absent_records(db, feed, reading)
    db.drop("new_records")
    return reading


def hold_source(db: Tables, name: str) -> None:
    """Puts a source back to its last good state."""
    db.run("delete from read_cells where record in (select record from read_records where source = $name)", name=name)
    db.run("delete from read_records where source = $name", name=name)
    db.run("delete from read_findings where source = $name and level <> 'stopped'", name=name)
    db.make("kept", f"from ({LAST_SEEN}) where source = $name", name=name)
    _keep(db)


def _take_cells(db: Tables) -> None:
    """Moves `new_cells` into `read_cells`, by copying whichever is smaller."""
    if db.value("select (select count(*) from new_cells) > (select count(*) from read_cells)"):
        db.run(
            "insert into new_cells from read_cells; drop table read_cells; alter table new_cells rename to read_cells"
        )
    else:
        db.run("insert into read_cells from new_cells; drop table new_cells")


def _keep_last_good_values(db: Tables, feed: Feed) -> None:
    """A field that VIVO cannot do without is never emptied, and a refused value gives way to the one before it."""
    required = {name for kind in feed.shapes.kinds.values() for name, field in kind.fields.items() if field.required}
    db.make(
        "unknown_values",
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
    if not (fields := db.column("select distinct field from unknown_values")):
        return
    db.make(
        "last_values",
        f"from last_cells semi join unknown_values using (record, field) where field in {listed(fields)}",
    )
    report(
        db,
        """
        select 'refused' as level, source, kind, key, place, field, 'the value is missing' as problem,
            'required' as rule
        from unknown_values join new_records using (record) semi join last_values using (record, field)
        anti join (from read_findings where rule = 'required') using (source, kind, key, field)
        where blank""",
    )
    db.run(f"""
        insert into new_cells select record, field, '', 1, null from unknown_values where blank;
        create or replace table last_good as
        from last_values semi join (
            select record, field
            from unknown_values join new_records using (record) join shape_fields using (kind, field)
            where not many) using (record, field)
        where value is not null;
        delete from new_cells c using last_good g
        where c.record = g.record and c.field = g.field and c.field in {listed(fields)};
        insert into new_cells by name from last_good""")


def _keep_absent_records(db: Tables, feed: Feed, reading: Reading) -> None:
    db.make(
        "kept",
        f"""
        select *, $proven and key not in (
            select key from read_findings where source = $name and level = 'rejected' and key is not null) as absent
        from ({LAST_SEEN}) anti join new_records using (record) anti join deleted_records using (record)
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
        db.run(
            "insert into read_records select record, source, kind, key, place, 0, mapped, seen, fingerprint from kept"
        )
        db.run("insert into read_cells by name from last_cells semi join kept using (record)")


def _end_open_periods(db: Tables) -> None:
    db.make(
        "ending",
        """
        select record, seen from kept where absent and kind in (select kind from shape_fields where field = 'end')
            and not exists (from last_cells c where c.record = kept.record and field = 'end' and value <= seen)""",
    )
    db.run("delete from read_cells where field = 'end' and record in (select record from ending)")
    db.run("insert into read_cells select record, 'end', '', 1, seen from ending")
    db.run(f"""
        update read_records set mapped = list_sort(list_distinct(mapped || ['end'])), fingerprint = ended.fingerprint
        from (select record, {FINGERPRINT} as fingerprint from read_cells semi join ending using (record)
            group by record) ended
        where ended.record = read_records.record""")
