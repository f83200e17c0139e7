"""Counts what the four metrics are made of, per source and field."""

from ingest.model.shapes.inputs import KEY
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables, quoted
from ingest.quality.tables import load_macros
from ingest.sources.findings import SUPPRESSION

DEFAULT_DECLINE = 0.2  # a year: about a fifth of unconfirmed values go out of date
# How many of each source's input records were loaded, merged with another, or are waiting.
RECORD_FATES = f"""
    with fresh as (
        select source, inputs, if(record in (select record from loaded), entity, null) as entity
        from listed_records left join (select record, entity from links) using (record)
        anti join (
            from findings where records > 0 and (level = 'rejected' and field is not null or problem = '{SUPPRESSION}')
        ) using (source, kind, key)
        where inputs > 0)
    select source, count(distinct entity) as loaded,
        coalesce(sum(inputs) filter (entity is not null), 0) - count(distinct entity) as merged,
        coalesce(sum(inputs) filter (entity is null), 0) as waiting
    from fresh group by source"""


def measure_extraction(db: Tables, source: str) -> None:
    """Before any record is discarded. A refused value counts as given, and as wrong."""
    query = _measures(db, "extraction", "new_records", "new_cells", "read_findings", f"source = {quoted(source)}")
    db.run(f"insert into extraction_measures {query}")


@step(reads="listed_records cells links findings", makes="load_measures days_seen record_fates")
def measure_load(db: Tables) -> None:
    """Of the records that go on to VIVO. A value that was refused or corrected is not among theirs."""
    load_macros(db)
    db.make(
        "loaded",
        f"""
        select record, source, kind, key, inputs, mapped, seen
        from listed_records semi join (from links where not waiting) using (record)
        anti join (from findings where problem = '{SUPPRESSION}') using (source, kind, key)""",
    )
    cells, faults = "(from cells where value is not null)", "level in ('flagged', 'unresolved', 'edited')"
    db.make("load_measures", _measures(db, "load", "loaded", cells, "findings", faults))
    db.make("days_seen", "select source, seen, count(*) as records from loaded group by all")
    db.make("record_fates", RECORD_FATES)
    db.drop("loaded")


def _measures(db: Tables, stage: str, records: str, cells: str, findings: str, condition: str) -> str:
    """The key counts as the field `id`, and so does a record as a whole."""
    last = db.value(f"select coalesce(max(rowid), 0) from {records}")
    return f"""
        with spoken as (
            select source, unnest(mapped || ['{KEY}']) as field, records
            from (select source, mapped, count(*) as records from {records} group by all)),
        given as (  -- a bit for each record is cheaper than count(distinct)
            select source, field, bit_count(bitstring_agg(r.rowid, 0, {last})) as given
            from {cells} join {records} r using (record) group by all),
        faults as (
            select source, coalesce(replace(split_part(field, '.', 1), ' ', '_'), '{KEY}') as field, kind, key,
                metric_of(check_of(rule, level, field, value, problem)) as metric
            from {findings} semi join {records} using (source, kind, key) where {condition}),
        bad as (
            select source, field, count(distinct kind || '|' || key) filter (metric = 'correctness') as incorrect,
                count(distinct kind || '|' || key) filter (metric = 'consistency') as inconsistent
            from faults group by all)
        select '{stage}' as stage, source, field, records::bigint as records,
            if(field = '{KEY}', records, coalesce(given, 0)) as present,
            least(coalesce(incorrect, 0), present) as wrong, least(coalesce(inconsistent, 0), present) as at_odds
        from (select source, field, sum(records) as records from spoken group by all)
        left join given using (source, field) left join bad using (source, field)"""
