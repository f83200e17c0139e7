"""What a steward does between nights: try a record, and override a value."""

import datetime
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from ingest.config.model import Source
from ingest.errors import InputError, UsageError, suggestion
from ingest.model.shapes.inputs import COMPOSITES, KEY, inputs_of
from ingest.pipeline.tables import Row, Tables
from ingest.quality.bench import prepare_bench
from ingest.quality.feedback import described_findings
from ingest.quality.figures import record_scores
from ingest.quality.overrides import find_sent
from ingest.quality.rules import check_records
from ingest.quality.tables import OVERRIDES
from ingest.quality.trial import cells_of, one_row
from ingest.site import Site
from ingest.site.folders import Folders
from ingest.sources.feed import Feed, InputFile
from ingest.sources.formats.headers import header_key
from ingest.sources.parsing import parse_source
from ingest.sources.raw_copies import find_lookup_files
from ingest.state.database import now
from ingest.state.report import source_reports


@contextmanager
def bench(folders: Folders, site: Site, name: str) -> Iterator[tuple[Tables, Feed]]:
    """Tables in which a source can be parsed, and its feed, as yet without files."""
    if name not in site.config.sources:
        raise UsageError(f'There is no source "{name}". {suggestion(name, site.config.sources)}')
    night, source = folders.nights.current(), site.config.sources[name]
    with Tables() as db:
        prepare_bench(db, site.shapes, night)
        yield db, Feed(name, source, site.shapes, [], find_lookup_files(folders.root, source))


def last_files(folders: Folders, name: str) -> list[InputFile]:
    report = source_reports(folders.night().report).get(name)
    if not report or not report.files:
        raise UsageError(f"The last night has no copy of {name}'s files. Run: vivo-ingest nightly")
    return [InputFile(shown, folders.state / "raw" / copy) for shown, copy in report.files]


def validate(folders: Folders, name: str, record: Mapping[str, object]) -> Row:
    """Columns that are left out are empty. For a source that is no table, the columns are the fields' names."""
    if not record:
        raise UsageError("The record has no columns.")
    site = folders.site()
    with bench(folders, site, name) as (db, feed):
        source = feed.source
        if source.format != "table":
            source = source.model_copy(update={"format": "table", "kind": feed.kind, "mapping": None, "harvest": None})
        if any(rule.check == "reference" for rule in source.rules):
            db.run("insert into read_records from last_records; insert into read_cells from last_cells")
        with one_row(replace(feed, source=source, keyless=True), _completed(folders, name, source, record)) as single:
            try:
                reading = parse_source(db, single)
                check_records(db, single, datetime.datetime.now(datetime.UTC).date())
            except InputError as error:
                raise UsageError(f"The record cannot be checked: {error}") from error
        return _verdict(db, site) | {"unread_columns": [c for c in reading.unread_columns if c in record]}


def _completed(folders: Folders, name: str, source: Source, record: Mapping[str, object]) -> dict[str, object]:
    delivery = folders.database.value("select delivery from audits where source = ? order by night desc limit 1", name)
    usual = [*source.columns.values(), *source.key, *source.match_on, *json.loads(delivery or "{}").get("headers", [])]
    lacking = {header_key(header): header for header in usual if header_key(header) not in map(header_key, record)}
    return {**record, **dict.fromkeys(lacking.values())}


def _verdict(db: Tables, site: Site) -> Row:
    db.run("""
        insert into read_findings by name
        select 'rejected' as level, source, kind, key, field, 'it has no ' || replace(field, '_', ' ') as problem
        from new_records join shape_fields using (kind) anti join new_cells using (record, field)
        where required and derive is null and field <> 'exists' and record not in (select record from last_records)""")
    findings = db.rows(f"""
        select level, rule, field, value, problem, fix
        from ({described_findings(site.config, "read_findings")}) order by all""")
    values = db.tuples("""
        select concat_ws('.', field, nullif(detail, '')), list(value order by n, value), bool_or(many or many_details)
        from new_cells join new_records using (record) left join shape_inputs using (kind, field, detail)
        where value is not null group by all order by all""")
    levels = set(db.column("select level from read_findings"))
    outcome = next((level for level in ("stopped", "rejected", "skipped") if level in levels), "accepted")
    score = db.value(f"select score from ({record_scores('new_records', 'read_findings')})")
    return {
        "ok": not db.has("from read_findings where is_fault(level)"),
        "outcome": outcome,
        "key": db.value("select key from new_records"),
        "score": (1.0 if score is None else score) if db.has("from new_records") else None,
        "values": {field: texts if many else texts[0] for field, texts, many in values},
        "findings": findings,
    }


def override(folders: Folders, name: str, key: str, field: str, value: str, who: str, note: str | None) -> Row:
    """Stores the correction with what the source sent on the last night. An earlier one of that field is retired."""
    with bench(folders, folders.site(), name) as (db, feed):
        fields, detail = _replaced(feed, field)
        own_fields = feed.shapes.kinds[feed.kind].fields
        if not value.strip() and not detail and any(own_fields[own].required for own in fields if own in own_fields):
            raise UsageError(f"{field} cannot be empty: VIVO needs it.")
        try:
            cells = json.dumps(cells_of(feed, field, value))
        except InputError as error:
            raise UsageError(str(error)) from error
        parse_source(db, replace(feed, files=last_files(folders, name)))
        record = db.value("select record from new_records where kind = $kind and key = $key", kind=feed.kind, key=key)
        if record is None:
            raise UsageError(f'{name} had no record with the key "{key}" on the last night.')
        db.load("overrides", OVERRIDES, [(0, record, own, detail, "", "", "") for own in fields])
        find_sent(db)
        wrong = db.value("select sent from overriding")
    shown = {
        "source": name,
        "key": key,
        "field": field,
        "wrong": wrong,
        "value": value,
        "who": who,
        "at": now(),
        "note": note,
    }
    row = shown | {"record": record, "fields": json.dumps(fields), "detail": detail, "cells": cells}
    with folders.database.transaction() as connection:
        connection.execute(
            """
            update overrides set retired = :at where retired is null and record = :record
                and coalesce(detail = :detail, true)
                and exists (select 1 from json_each(fields) a join json_each(:fields) b using (value))""",
            row,
        )
        added = connection.execute(f"insert into overrides ({', '.join(row)}) values (:{', :'.join(row)})", row)
    return {"id": added.lastrowid, **shown}


def _replaced(feed: Feed, name: str) -> tuple[list[str], str | None]:
    """The fields that an override of this input replaces, and the detail if it replaces only one."""
    kind = feed.shapes.kinds[feed.kind]
    inputs = {other: given for other, given in inputs_of(feed.shapes, kind).items() if other != KEY}
    if name not in inputs:
        raise UsageError(f'{kind.name} have no field "{name}" to override. {suggestion(name, inputs)}')
    given = inputs[name]
    if not given.detail and given.field not in kind.fields:
        return list(COMPOSITES.get(given.field, [given.field])), None
    return [given.field], None if given.detail in ("", KEY) or given == inputs.get(given.field) else given.detail
