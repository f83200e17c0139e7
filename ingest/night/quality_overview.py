"""All that `quality` shows."""

from ingest.night.alerts import active_alerts
from ingest.night.staging_checks import stored_results
from ingest.pipeline.tables import Row, Tables
from ingest.quality import figures, overrides
from ingest.quality.feedback import described_findings, sheet_path
from ingest.quality.tables import load_macros
from ingest.site.folders import Folders

NIGHTS, EXAMPLES, UNITS, RECORDS = 30, 3, 20, 20


def overview(folders: Folders) -> Row:
    night, config, database = folders.night(), folders.site().config, folders.database
    since = night.number - NIGHTS + 1
    sheets = {name: sheet_path(folders.pending, name) for name in config.sources}
    with folders.tables() as db:
        load_macros(db)
        night.attach(db, ("findings", "records", "cells"))
        db.make("described", described_findings(config))
        found = {"findings": _grouped(db), "units": _units(db), "records": _worst_records(db)}
    return {
        "night": night.number,
        "nights": database.rows("select night, at from nights where night >= ? order by night", since),
        "runs": figures.metrics(database, since),
        "sources": figures.metrics(database, since, "source"),
        "fields": figures.metrics(database, since, "source", "field"),
        "audit": figures.audits(database, night.number),
        **found,
        "checks": stored_results(database, night.number),
        "alerts": list(active_alerts(database, config, night).values()),
        "overrides": overrides.in_force(database),
        "feedback": {name: str(path) for name, path in sheets.items() if path.exists()},
    }


def _grouped(db: Tables) -> list[Row]:
    """One row for each cause, however many records it touches. Refused placeholders are told from other refusals."""
    return db.rows(f"""
        with causes as (
            select * replace (
                if(level = 'edited', 'it was corrected in VIVO', problem)
                    || if(rule = 'type' and is_placeholder(value), ': it is a placeholder', '') as problem)
            from described)
        select source, rule, steward, level, field, problem, count(*) as count, count(distinct key) as records,
            count(distinct value) as values, if(min(fix) = max(fix), min(fix), null) as fix,
            arg_min({{'key': key, 'place': place, 'value': left(value, 200)}},
                concat(lpad(length(place)::varchar, 4, '0'), place, key, value), {EXAMPLES}) as examples
        from causes group by source, rule, steward, level, field, problem
        order by not is_fault(level), count desc, source, rule, field, problem, level, steward""")


def _units(db: Tables) -> list[Row]:
    """A record belongs to the unit that it names, and a person to the units of their positions."""
    return db.rows(f"""
        with keys as (from cells join records using (record) where detail = 'id' and value is not null),
        placed as (
            select record, value as unit from keys where field = 'organization'
            union
            select r.record, unit.value from keys person join keys unit using (record)
            join records r on r.kind = 'people' and r.key = person.value
            where person.kind = 'positions' and person.field = 'person' and unit.field = 'organization'),
        faulty as (
            select record, count(*) as findings from described join records using (source, kind, key)
            where is_fault(level) group by record),
        names as (
            select key as unit, min(value) as name from cells join records using (record)
            where kind = 'organizations' and field = 'name' group by key)
        select unit, coalesce(name, unit) as name, count(*) as records, count(findings) as faulty,
            count(findings) / count(*) as share, sum(findings)::bigint as findings
        from placed left join faulty using (record) left join names using (unit)
        group by unit, name having faulty > 0 order by faulty desc, share desc, unit limit {UNITS}""")


def _worst_records(db: Tables) -> list[Row]:
    return db.rows(
        f"select * from ({figures.record_scores('records', 'described')}) order by score, source, key limit {RECORDS}"
    )
