"""Counts what the four metrics are made of, per source and field."""

from ingest.findings import SUPPRESSION
from ingest.shapes.inputs import KEY
from ingest.tables import Tables, quoted

DEFAULT_DECLINE = 0.2  # a year: about a fifth of unconfirmed values go out of date


def measure_extraction(db: Tables, source: str) -> None:
    """Before any record is discarded. A refused value counts as given, and as wrong."""
    _measure(db, "extraction", "new_records", "new_cells", f"source = {quoted(source)}")


def measure_load(db: Tables) -> None:
    """Of the records that go on to VIVO. A value that was refused or corrected is not among theirs."""
    db.make(
        "loaded",
        f"""
        select record, source, kind, key, inputs, mapped, seen
        from records semi join (from links where not waiting) using (record)
        anti join (from findings where problem = '{SUPPRESSION}') using (source, kind, key)""",
    )
    cells = "(from cells where value is not null)"
    _measure(db, "load", "loaded", cells, "level in ('flagged', 'unresolved', 'edited')")


def _measure(db: Tables, stage: str, records: str, cells: str, findings: str) -> None:
    """The key counts as the field `id`, and so does a record as a whole."""
    last = db.value(f"select coalesce(max(rowid), 0) from {records}")
    db.run(f"""
        insert into measures
        with spoken as (
            select source, unnest(mapped || ['{KEY}']) as field, records
            from (select source, mapped, count(*) as records from {records} group by all)),
        given as (  -- a bit for each record is cheaper than count(distinct)
            select source, field, bit_count(bitstring_agg(r.rowid, 0, {last})) as given
            from {cells} join {records} r using (record) group by all),
        faults as (
            select source, coalesce(replace(split_part(field, '.', 1), ' ', '_'), '{KEY}') as field, kind, key,
                metric_of(check_of(rule, level, field, value, problem)) as metric
            from findings semi join {records} using (source, kind, key) where {findings}),
        bad as (
            select source, field, count(distinct kind || '|' || key) filter (metric = 'correctness') as incorrect,
                count(distinct kind || '|' || key) filter (metric = 'consistency') as inconsistent
            from faults group by all)
        select '{stage}', source, field, records, if(field = '{KEY}', records, coalesce(given, 0)) as present,
            least(coalesce(incorrect, 0), present), least(coalesce(inconsistent, 0), present)
        from (select source, field, sum(records) as records from spoken group by all)
        left join given using (source, field) left join bad using (source, field)""")
