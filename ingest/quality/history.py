"""The quality stage's part in a night: what it recalls beforehand, and what it keeps afterwards."""

import datetime
import json
import math
from hashlib import sha256
from typing import Any

from ingest.config.model import Source
from ingest.model.shapes.inputs import inputs_of
from ingest.pipeline.runner import Runner
from ingest.pipeline.tables import Row
from ingest.quality.feedback import write_feedback
from ingest.quality.metrics import DEFAULT_DECLINE
from ingest.quality.overrides import stored_overrides
from ingest.quality.tables import HEADERS, OVERRIDES
from ingest.site import Site
from ingest.site.folders import Folders
from ingest.sources.feed import kind_of
from ingest.state.database import Database, now
from ingest.state.report import SourceReport

Ages = list[tuple[int, int]]  # days, and how many records are that old
MEASURED = ("extraction_measures", "load_measures", "days_seen", "record_fates", "headers", "spent_overrides")


def recall(runner: Runner, database: Database) -> None:
    runner.give_rows("overrides", OVERRIDES, stored_overrides(database))
    headers = [(name, last["headers"]) for name, last in sorted(_last_deliveries(database).items())]
    runner.give_rows("last_headers", HEADERS, headers)


def _last_deliveries(database: Database) -> dict[str, Row]:
    rows = database.tuples("select source, delivery from audits where night = (select max(night) from audits)")
    return {source: json.loads(delivery) for source, delivery in rows}


def keep(runner: Runner, folders: Folders, site: Site, night: int, reports: dict[str, SourceReport]) -> None:
    """Stores the night's figures, retires overrides and writes the feedback sheets."""
    today = datetime.datetime.now(datetime.UTC).date()
    deliveries = _deliveries(runner, _last_deliveries(folders.database), reports, today)
    audits = [(night, name, *counts, json.dumps(deliveries[name])) for name, counts in _audit(runner, reports).items()]
    measures = _with_timeliness(runner, site, deliveries, today)
    spent = [(now(), number) for number, name in runner.rows("spent_overrides") if not reports[name].held]
    with folders.database.transaction() as connection:
        connection.executemany("insert into audits values (?, ?, ?, ?, ?, ?, ?, ?, ?)", audits)
        connection.executemany(
            "insert into measures values (?, ?, ?, ?, ?, ?, ?, ?, ?)", [(night, *row) for row in measures]
        )
        connection.executemany("update overrides set retired = ? where id = ?", spent)
    write_feedback(runner, site.config, folders.pending)


def _deliveries(
    runner: Runner, last: dict[str, Row], reports: dict[str, SourceReport], today: datetime.date
) -> dict[str, Row]:
    """Each source's last good `headers` and `files`, and the day on which those files `changed`."""
    headers = dict(runner.rows("headers"))
    deliveries = {}
    for name, report in reports.items():
        before = last.get(name, {"headers": [], "files": "", "changed": today.isoformat()})
        files = sha256(repr([copy.partition("/")[0] for _, copy in report.files]).encode()).hexdigest()[:24]
        is_new = report.files and not report.held and files != before["files"]
        deliveries[name] = (
            {"headers": headers.get(name, []), "files": files, "changed": report.day} if is_new else before
        )
    return deliveries


def _audit(runner: Runner, reports: dict[str, SourceReport]) -> dict[str, tuple[int, ...]]:
    """Read, loaded, merged, skipped, discarded and waiting. Each is counted by itself, so their sum is a check."""
    fates = {source: rest for source, *rest in runner.rows("record_fates")}
    audit: dict[str, tuple[int, ...]] = {}
    for name, report in reports.items():
        loaded, merged, waiting = fates.get(name, (0, 0, 0))
        audit[name] = (report.read, loaded, merged, report.skipped, report.rejected, waiting)
    return audit


def _with_timeliness(
    runner: Runner, site: Site, deliveries: dict[str, Row], today: datetime.date
) -> list[tuple[Any, ...]]:
    """A value dates from the last change in its source's files, or from its record's last sighting if earlier."""
    seen: dict[str, list[tuple[str, int]]] = {}
    for name, day, count in runner.rows("days_seen"):
        seen.setdefault(name, []).append((day, count))
    declines = {name: _declines(site, source) for name, source in site.config.sources.items()}
    rows = []
    for stage, name, field, *counts in [*runner.rows("extraction_measures"), *runner.rows("load_measures")]:
        changed = deliveries[name]["changed"]
        days = (
            [(min(day or changed, changed), count) for day, count in seen[name]] if stage == "load" else [(changed, 1)]
        )
        ages = [((today - datetime.date.fromisoformat(day)).days, count) for day, count in days]
        rows.append((stage, name, field, *counts, timeliness(declines.get(name, {}).get(field, DEFAULT_DECLINE), ages)))
    return rows


def _declines(site: Site, source: Source) -> dict[str, float]:
    inputs = inputs_of(site.shapes, site.shapes.kinds[kind_of(source)]) if source.decline else {}
    return {inputs[name].field: decline for name, decline in source.decline.items()}


def timeliness(decline: float, ages: Ages) -> float:
    return sum(math.exp(-decline * max(days, 0) / 365) * count for days, count in ages) / sum(n for _, n in ages)
