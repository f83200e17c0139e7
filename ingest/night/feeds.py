"""Fetches and reads every source. One that fails is held at its last good state while the others go on."""

import datetime
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest import findings
from ingest.config.model import Source
from ingest.errors import InputError, suggestion
from ingest.identity.subjects import check_references
from ingest.quality.intake import hold_source, read_source, start_reading
from ingest.shapes.inputs import KEY, inputs_of
from ingest.site import Site
from ingest.sources.feed import Feed, InputFile
from ingest.sources.fetching import dropped_ids, fetch, harvest_folder
from ingest.sources.raw_copies import RawCopies, find_lookup_files
from ingest.state.report import SourceReport
from ingest.tables import Tables, named, quoted

DROPPED_IDS = "source varchar, field varchar, place varchar, value varchar, problem varchar"


@dataclass
class Feeds:
    db: Tables
    site: Site
    root: Path
    copies: RawCopies
    last: dict[str, SourceReport]
    # For each source that got as far as fetching tonight, its rows of DROPPED_IDS.
    _dropped: dict[str, list[tuple[str, ...]]] = field(default_factory=dict)

    def follow_renames(self) -> dict[str, str]:
        """Call before anything reads last night's records and links. Returns each old name's new one."""
        renames = {}
        for name, source in self.site.config.sources.items():
            old = source.renamed_from
            if old is None or old not in self.last or old in self.site.config.sources or name in self.last:
                continue
            self.last[name], renames[old] = self.last.pop(old), name
            for table in ("last_records", "last_links"):
                self.db.make(f"renamed_{table}", with_source_renamed(table, old, name))
                self.db.run(f"create or replace view {table} as from renamed_{table}")
        return renames

    def need_production(self) -> bool:
        """Whether `read_all` looks at the accumulators or the ledger."""
        sources = self.site.config.sources
        return bool(self.last.keys() - sources.keys()) or any(
            source.fill or source.fill_with or (source.harvest and source.harvest.ids_from)
            for source in sources.values()
        )

    def read_all(self, replay: bool) -> dict[str, SourceReport]:
        origins = self._origins()
        start_reading(self.db, self.site.shapes, origins)
        reports = {name: self._read(name, replay) for name in self.site.config.sources}
        for name in self.last.keys() - reports.keys():
            if report := self._retire(name):
                reports[name] = report
        return {name: replace(report, origin=origins[name]) for name, report in reports.items()}

    def _origins(self) -> dict[str, str]:
        origins = {name: report.origin for name, report in self.last.items()}
        for name in self.site.config.sources:
            origins.setdefault(name, name + "+" * sum(origin.rstrip("+") == name for origin in origins.values()))
        return origins

    def _read(self, name: str, replay: bool) -> SourceReport:
        report = SourceReport()
        try:
            report = self._replayed(name) if replay else self._fetched(name)
            reading = read_source(self.db, self._feed(name, report), report.day)
            check_references(self.db, self.site, name)
        except (InputError, FileNotFoundError, PermissionError) as error:
            hold_source(self.db, name)
            return replace(report, held=str(error))
        return replace(
            report, read=reading.read, unread_columns=reading.unread_columns, proves_absence=reading.proves_absence
        )

    def _fetched(self, name: str) -> SourceReport:
        def kept(file: InputFile) -> tuple[str, str]:
            return file.name, self.copies.address(self.copies.keep(file))

        source = self.site.config.sources[name]
        ids = self._ids_for(source)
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

    def _ids_for(self, source: Source) -> list[str]:
        """The identifiers for a harvest to fetch: those in another source, as read tonight, or in an accumulator."""
        if not source.harvest or not source.harvest.ids_from:
            return []
        name, _, field = source.harvest.ids_from.partition(".")
        if name in self.site.config.sources:
            age = "" if self.db.has("from records where source = $name", name=name) else "last_"
            if field == KEY:
                return self.db.column(f"select distinct key from {age}records where source = $name", name=name)
            shapes = self.site.shapes
            fields = {each.field for kind in shapes.kinds.values() for each in inputs_of(shapes, kind).values()}
            if field not in fields:
                raise InputError(f'ids_from: the source {name} has no "{field}". {suggestion(field, sorted(fields))}')
            return self.db.column(
                f"""
                select distinct value from {age}cells join {age}records using (record)
                where source = $name and field = $field and detail = '' and value is not null""",
                name=name,
                field=field,
            )
        columns = self.db.columns(f"known_{name}")
        if field not in columns:
            raise InputError(f'ids_from: the accumulator {name} has no "{field}". {suggestion(field, columns)}')
        return self.db.column(
            f"select distinct {named(field)}::varchar from known_{name} where {named(field)} is not null"
        )

    def _note_dropped_ids(self, name: str, source: Source, ids: list[str]) -> None:
        if harvest := source.harvest:
            origins = dict.fromkeys(ids, ("ids_from", harvest.ids_from or ""))
            origins |= dict.fromkeys(harvest.ids, ("ids", "ingest.toml"))
            dropped = dropped_ids(self.root, name, source, ids)
            self._dropped[name] = [(name, *origins[text], text, problem) for text, problem in dropped.items()]

    def report_dropped_ids(self, db: Tables) -> None:
        """Call after the guards, since holding a source clears its findings. A replay repeats last night's."""
        for name, source in self.site.config.sources.items():
            if not source.harvest:
                continue
            if name in self._dropped:
                db.load("dropped_ids", DROPPED_IDS, self._dropped[name])
            else:
                db.make(
                    "dropped_ids",
                    """
                    select $name as source, field, place, value, problem from last_findings
                    where source in ($name, $old) and field in ('ids', 'ids_from') and key is null""",
                    name=name,
                    old=source.renamed_from or name,
                )
            fix = "Correct the id, unless this service is not meant to have it."
            findings.report(db, "select *, 'refused' as level, $fix as fix from dropped_ids", fix=fix)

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

    def _retire(self, name: str) -> SourceReport | None:
        """Taking a source out of the configuration removes nothing from VIVO unless the site says so."""
        wish = self.site.config.retired.get(name)
        if wish == "retract" or not self.db.has("from all_ledger where source = $name", name=name):
            return None
        hold_source(self.db, name)
        if wish == "keep":
            return SourceReport()
        return SourceReport(
            held=f'it is no longer in ingest.toml. Add {name} = "keep" or {name} = "retract" under [retired], '
            f'or renamed_from = "{name}" to the source that replaces it'
        )


def with_source_renamed(table: str, old: str, new: str) -> str:
    return f"select * replace (if(source = {quoted(old)}, {quoted(new)}, source) as source) from {table}"


def count_records(db: Tables, reports: dict[str, SourceReport]) -> None:
    """Completes the counts, now that matching has had its say."""
    counted = db.tuples("select source, level, sum(records) from findings where records > 0 group by all")
    totals = {(source, level): int(records) for source, level, records in counted}
    for name, report in reports.items():
        report.skipped, report.rejected = (totals.get((name, level), 0) for level in ("skipped", "rejected"))
        report.converted = report.read - report.skipped - report.rejected
