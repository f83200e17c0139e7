"""All that lies between parsing a source and taking its records in."""

import datetime
from dataclasses import replace

from ingest.pipeline.tables import Tables
from ingest.quality import rules
from ingest.quality.filling import fill_missing
from ingest.quality.metrics import measure_extraction
from ingest.quality.overrides import apply_overrides
from ingest.quality.recency import note_changes
from ingest.quality.tables import HEADERS
from ingest.sources.feed import Feed
from ingest.sources.findings import report
from ingest.sources.parsing import Reading, parse_source
from ingest.sources.table_rows import header_changes


def admit(db: Tables, feed: Feed, day: datetime.date) -> Reading:
    """Makes `new_records` and `new_cells` of what passes. Raises InputError if a rule stops the source."""
    in_force = rules.rules_in_force(feed, day)
    columns = next((rule for rule in in_force if rule.check == "columns"), None)
    reading = parse_source(db, replace(feed, headers=columns.values) if columns and columns.action == "stop" else feed)
    if reading.headers and not (columns and columns.action == "ignore"):
        _flag_changed_columns(db, feed, reading.headers, columns.values if columns else [])
    apply_overrides(db, feed)
    rules.check_records(db, feed, day)
    measure_extraction(db, feed.name)
    actions = {rule.action for rule in in_force}
    if "stop" in actions:
        rules.stop_if_asked(db, feed)
    if "discard" in actions:
        reading.proves_absence &= rules.discard(db, feed)
        reading.discards = True
    fill_missing(db, feed)
    note_changes(db)
    return reading


def _flag_changed_columns(db: Tables, feed: Feed, headers: list[str], expected: list[str]) -> None:
    db.append("headers", HEADERS, [(feed.name, headers)])
    expected = expected or db.value("select headers from last_headers where source = $name", name=feed.name)
    for header, change in header_changes(expected, headers) if expected else ():
        report(
            db,
            """
            select 'flagged' as level, $source as source, $kind as kind, $place as place, $header as value,
                'the column ' || $change as problem, 'columns' as rule""",
            source=feed.name,
            kind=feed.kind,
            place=feed.files[-1].name,
            header=header,
            change=change,
        )
