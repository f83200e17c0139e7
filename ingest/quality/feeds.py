"""Fetches and reads every source. One that fails is held at its last good state while the others go on."""

import datetime
import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from ingest.config.model import Source
from ingest.errors import InputError, suggestion
from ingest.model.shapes.inputs import KEY, inputs_of
from ingest.pipeline.runner import NO_NEWS, Runner, version_of
from ingest.pipeline.sql import named, quoted
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.quality.intake import READ_TABLES, READING_INPUTS, hold_source, read_source, start_reading
from ingest.quality.rules import effect_of_day
from ingest.quality.tables import LAST_DAYS
from ingest.site import Site
from ingest.sources.feed import Feed, InputFile
from ingest.sources.fetching import dropped_ids, fetch, harvest_folder
from ingest.sources.raw_copies import RawCopies, find_lookup_files
from ingest.sources.references import check_references
from ingest.state.report import SourceReport

DROPPED_IDS = "source varchar, field varchar, place varchar, value varchar, problem varchar"
UNFETCHED = "source varchar, former_name varchar"
FAILURES = (InputError, FileNotFoundError, PermissionError)


@step(
    reads=READING_INPUTS,
    makes=f"{' '.join(READ_TABLES)} source_reports unread_sources dropped_ids unfetched_harvests",
    versioned_by_content="read_records read_findings unread_sources",
    versioned_as={"read_cells": "read_records"},  # each record has a fingerprint of its cells
)
def read_sources(db: Tables, site: Site, feeds: "Feeds") -> None:
    start_reading(db, site.shapes)
    reports = feeds.read_all(db)
    db.load("source_reports", "place integer, source varchar, report varchar", [
        (n, name, json.dumps(asdict(report))) for n, (name, report) in enumerate(reports.items())
    ])  # fmt: skip
    db.load("unread_sources", "source varchar", [(name,) for name, report in reports.items() if report.held])
    db.load("dropped_ids", DROPPED_IDS, [row for rows in feeds.dropped.values() for row in rows])
    unfetched = {
        name: source for name, source in site.config.sources.items() if source.harvest and name not in feeds.dropped
    }
    db.load(
        "unfetched_harvests", UNFETCHED, [(name, source.renamed_from or name) for name, source in unfetched.items()]
    )


@dataclass
class Feeds:
    """With `replay`, the sources' files are those of the `last` night."""

    site: Site
    root: Path
    copies: RawCopies
    last: dict[str, SourceReport]
    replay: bool
    delivered: dict[str, SourceReport] = field(default_factory=dict)
    # For each harvest that got as far as fetching tonight, its rows of DROPPED_IDS.
    dropped: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)

    def follow_renames(self, runner: Runner) -> None:
        """Shows last night's records and links under their sources' new names."""
        renames = []
        for name, source in self.site.config.sources.items():
            old = source.renamed_from
            if old is not None and old in self.last and old not in self.site.config.sources and name not in self.last:
                self.last[name] = self.last.pop(old)
                renames.append((old, name))
        runner.give_rows("renamed_sources", "old varchar, new varchar", renames)
        cases = " ".join(f"when {quoted(old)} then {quoted(new)}" for old, new in renames)
        for table in ("last_records", "last_links") if renames else ():
            runner.need(table)
            runner.db.make(
                f"renamed_{table}", f"select * replace (case source {cases} else source end as source) from {table}"
            )
            runner.give_query(table, f"from renamed_{table}", version_of(runner.version(table), renames))
        runner.give_values(origins=self._origins())

    def deliver(self, runner: Runner) -> None:
        """Fetches what it can before any is read, so that the runner knows whether there is anything new to read."""
        sources = self.site.config.sources
        waiting = [name for name, source in sources.items() if _takes_ids(source) and not self.replay]
        self.delivered = {name: self._deliver(name, []) for name in sources if name not in waiting}
        retired = sorted(self.last.keys() - sources.keys())
        # A new day is news only where it makes a difference to the rules.
        deliveries = [
            (
                replace(report, day=""),
                report.day and effect_of_day(sources[name], datetime.date.fromisoformat(report.day)),
            )
            for name, report in self.delivered.items()
        ]
        runner.give_value("feeds", self, version_of(deliveries, self.dropped, retired, waiting and uuid4()))
        days = runner.table_of("last_days", LAST_DAYS, [(name, last.day) for name, last in self.last.items()])
        runner.give("last_days", replace(days, version=NO_NEWS))  # it counts only once a record has gone
        # Only these make it wait until production has been read.
        further = ["all_ledger"] * bool(retired) + ["accumulators"] * bool(waiting)
        runner.add(replace(read_sources, reads=(*read_sources.reads, *further)))

    def read(self, runner: Runner) -> dict[str, SourceReport]:
        reports = {name: SourceReport(**json.loads(report)) for _, name, report in runner.rows("source_reports")}
        return reports | {name: replace(reports[name], day=report.day) for name, report in self.delivered.items()}

    def read_all(self, db: Tables) -> dict[str, SourceReport]:
        origins, reports = self._origins(), {name: self._read(db, name) for name in self.site.config.sources}
        for name in sorted(self.last.keys() - reports.keys()):
            if report := self._retire(db, name):
                reports[name] = report
        return {name: replace(report, origin=origins[name]) for name, report in reports.items()}

    def _origins(self) -> dict[str, str]:
        origins = {name: report.origin for name, report in self.last.items()}
        for name in self.site.config.sources:
            origins.setdefault(name, name + "+" * sum(origin.rstrip("+") == name for origin in origins.values()))
        return dict(sorted(origins.items()))

    def _read(self, db: Tables, name: str) -> SourceReport:
        report = SourceReport()
        try:
            report = self.delivered.get(name) or self._deliver(name, self._ids_for(db, self.site.config.sources[name]))
            if report.held:
                raise InputError(report.held)
            reading = read_source(db, self._feed(name, report), report.day)
            check_references(db, self.site.config.sources, self.site.shapes, name)
        except FAILURES as error:
            hold_source(db, name)
            return replace(report, held=str(error))
        return replace(
            report, read=reading.read, unread_columns=reading.unread_columns, proves_absence=reading.proves_absence
        )

    def _deliver(self, name: str, ids: list[str]) -> SourceReport:
        """The raw copies of a source's files, or the reason why there are none."""
        try:
            return self._replayed(name) if self.replay else self._fetched(name, ids)
        except FAILURES as error:
            return SourceReport(held=str(error))

    def _fetched(self, name: str, ids: list[str]) -> SourceReport:
        def kept(file: InputFile) -> tuple[str, str]:
            return file.name, self.copies.address(self.copies.keep(file))

        source = self.site.config.sources[name]
        try:
            with TemporaryDirectory(dir=self.root / "cache") as scratch:
                files = [kept(file) for file in fetch(self.root, name, source, Path(scratch), ids)]
        finally:  # a bad id stays bad on a night when the service is down
            self._note_dropped_ids(name, source, ids)
        return SourceReport(
            files=files,
            lookup_files={field: kept(file) for field, file in find_lookup_files(self.root, source).items()},
            day=datetime.datetime.now(datetime.UTC).date().isoformat(),
        )

    def _ids_for(self, db: Tables, source: Source) -> list[str]:
        """The identifiers for a harvest to fetch: those in another source, as read tonight, or in an accumulator."""
        assert source.harvest and source.harvest.ids_from
        name, _, field = source.harvest.ids_from.partition(".")
        if name in self.site.config.sources:
            age = "read" if db.has("from read_records where source = $name", name=name) else "last"
            if field == KEY:
                return db.column(f"select distinct key from {age}_records where source = $name", name=name)
            shapes = self.site.shapes
            fields = {each.field for kind in shapes.kinds.values() for each in inputs_of(shapes, kind).values()}
            if field not in fields:
                raise InputError(f'ids_from: the source {name} has no "{field}". {suggestion(field, sorted(fields))}')
            return db.column(
                f"""
                select distinct value from {age}_cells join {age}_records using (record)
                where source = $name and field = $field and detail = '' and value is not null""",
                name=name,
                field=field,
            )
        columns = db.columns(f"known_{name}")
        if field not in columns:
            raise InputError(f'ids_from: the accumulator {name} has no "{field}". {suggestion(field, columns)}')
        return db.column(f"select distinct {named(field)}::varchar from known_{name} where {named(field)} is not null")

    def _note_dropped_ids(self, name: str, source: Source, ids: list[str]) -> None:
        if harvest := source.harvest:
            origins = dict.fromkeys(ids, ("ids_from", harvest.ids_from or ""))
            origins |= dict.fromkeys(harvest.ids, ("ids", "ingest.toml"))
            dropped = dropped_ids(self.root, name, source, ids)
            self.dropped[name] = [(name, *origins[text], text, problem) for text, problem in dropped.items()]

    def mark_consumed(self, reports: dict[str, SourceReport]) -> None:
        """Once the night is published, a harvest may move on, unless its source was held."""
        for name, source in self.site.config.sources.items():
            if source.harvest and not reports[name].held:
                from ingest.sources.harvest import consumed

                consumed(harvest_folder(self.root, name))

    def _replayed(self, name: str) -> SourceReport:
        last = self.last.get(name)
        if not last or not last.day:
            raise InputError((last and last.held) or "the last night has no copy of its files")
        return SourceReport(files=last.files, lookup_files=last.lookup_files, day=last.day)

    def _feed(self, name: str, report: SourceReport) -> Feed:
        files = [InputFile(shown, self.copies.folder / copy) for shown, copy in report.files]
        lookups = {
            field: InputFile(shown, self.copies.folder / copy) for field, (shown, copy) in report.lookup_files.items()
        }
        return Feed(
            name, self.site.config.sources[name], self.site.shapes, files, lookups, self.root / "cache" / "sources"
        )

    def _retire(self, db: Tables, name: str) -> SourceReport | None:
        """Taking a source out of the configuration removes nothing from VIVO unless the site says so."""
        wish = self.site.config.retired.get(name)
        if wish == "retract" or not db.has("from all_ledger where source = $name", name=name):
            return None
        hold_source(db, name)
        if wish == "keep":
            return SourceReport()
        return SourceReport(
            held=f'it is no longer in ingest.toml. Add {name} = "keep" or {name} = "retract" under [retired], '
            f'or renamed_from = "{name}" to the source that replaces it'
        )


def _takes_ids(source: Source) -> bool:
    return bool(source.harvest and source.harvest.ids_from)
