"""One night, from the snapshot to the pending files. It gives the runner its inputs, and asks for what it publishes."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ingest.catchup import decisions
from ingest.errors import UsageError, suggestion
from ingest.night import stopping, withholding
from ingest.night.inputs import IN_CACHE, IN_STATE, distrust_saved_roots, start_night
from ingest.night.planning import count_records, plan
from ingest.night.snapshotting import take_snapshot
from ingest.night.spark import chosen_engine
from ingest.pipeline.fingerprints import fingerprint
from ingest.pipeline.memory import Memory, recall, save
from ingest.pipeline.progress import Progress
from ingest.pipeline.runner import EMPTY, NO_NEWS, version_of
from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Tables
from ingest.production.mirror import drop_old_mirrors
from ingest.production.mirroring import Mirroring
from ingest.production.played import Snapshot
from ingest.quality import history
from ingest.quality.accumulators import save_accumulators
from ingest.quality.feeds import Feeds
from ingest.review.files import PendingFiles
from ingest.review.tally import TALLIED, tally
from ingest.review.verdicts import store_verdicts
from ingest.site import Site
from ingest.site.folders import Folders, fresh_folder
from ingest.sources.raw_copies import RawCopies
from ingest.staging.cache import Cache
from ingest.staging.graphs import STAGED
from ingest.state.database import now
from ingest.state.report import SourceReport, source_reports
from ingest.state.runs import JOURNAL

PRODUCTION = "production"  # what `accept` calls the snapshot
STAGES = 10
# The small tables whose rows go into the night's report and into SQLite.
REPORTED = ("lost_records", "runs_being_undone", "unconfirmed", "auto_verdicts", "journal_updates", "dirty_count")


@dataclass(frozen=True)
class Options:
    accept: Sequence[str] = ()
    restored: bool = False
    rematch: bool = False
    replay: bool = False
    offline: bool = False  # production is taken to be as last seen, with the runs since


def run_night(folders: Folders, options: Options, progress: Progress) -> dict[str, Any]:
    """Hold the workspace's lock. Returns the counts of what is pending."""
    site = folders.site()
    choices = [*site.config.sources, *site.config.retired, PRODUCTION]
    for name in options.accept:
        if name not in choices:
            raise UsageError(f'--accept: there is no source "{name}". {suggestion(name, choices)}')
    progress.expect(STAGES)
    with folders.tables() as db, chosen_engine(db, site.config, folders):
        return Tonight(folders, site, db, options, progress).run()


class Tonight:
    def __init__(self, folders: Folders, site: Site, db: Tables, options: Options, progress: Progress) -> None:
        self.folders, self.site, self.db, self.options, self.progress = folders, site, db, options, progress
        self.last, self.runs = folders.nights.current(), folders.runs.all()
        self.last_report = self.last.report if self.last else {}
        self.number = self.last.number + 1 if self.last else 1
        self.report: dict[str, Any] = {"began": now(), "language": site.config.language}
        self.report |= {"encodes_text": True, "has_rules": True}  # a night of release 0.1 has neither
        token = fingerprint(self.last_report.get("began"))
        remembered = Memory.read(self._memory_folder(self.number - 1), token)
        self.remembers, self.memory = remembered is not None, remembered or Memory(token)
        self.is_repeat = False
        self.runner = start_night(db, site, self.memory)
        self.mirroring = Mirroring(db.in_schema("mirroring"), folders, site, self.number)
        self.copies = RawCopies(folders.state / "raw")
        self.feeds = Feeds(site, folders.root, self.copies, source_reports(self.last_report), options.replay)

    def run(self) -> dict[str, Any]:
        runner, options, stage = self.runner, self.options, self.progress.step
        with stage("taking the snapshot"):
            last_verdict = self._recall()
            trusted = options.restored or PRODUCTION in options.accept
            snapshot = take_snapshot(
                runner,
                self.mirroring,
                self.last,
                self.runs,
                restored=options.restored,
                trusted=trusted,
                offline=options.offline,
            )
            # A dump's date is news only while something waits for a later dump to confirm it.
            waits = self.last_report.get("unconfirmed")
            runner.give_value("dump", snapshot.written, version_of(snapshot.written), None if waits else NO_NEWS)
        with stage("fetching the sources"):
            self.feeds.deliver(runner)
        self.is_repeat = self.memory.repeat_if_unchanged(runner)
        sources = self._read_both()
        self._check_language()
        plan(runner, sources, self.progress)
        if runner.version("guard_holds") != EMPTY:  # the versions that it remembers are those of its second plan
            self.memory.outside = ""
        with stage("putting it into words"):
            withholding.strike_from_reasons([value for (value,) in runner.rows("withheld_values")], sources)
            count_records(runner, sources)
            runner.version("review_status")
        counts = self._publish(sources, snapshot, last_verdict)
        history.keep(runner, self.folders, self.site, self.number, sources)
        if not options.replay:
            self.feeds.mark_consumed(sources)
        withholding.strike_from_exports(runner, self.folders)
        self.memory.token = fingerprint(self.report["began"])
        self.memory.write(self._memory_folder(self.number))
        self._tidy_up()
        return counts

    def _memory_folder(self, night: int) -> Path:
        return self.folders.cache / f"steps-{night}"

    def _recall(self) -> int:
        """Gives the runner all that `state/` holds. Returns the id of the last verdict that tonight knows."""
        runner, database, last, options = self.runner, self.folders.database, self.last_report, self.options
        recall(runner, IN_STATE, self.last.folder if self.last else None, self.memory)
        recall(runner, IN_CACHE, self._memory_folder(self.number - 1) if self.remembers else None, self.memory)
        if self.last and not self.remembers:
            distrust_saved_roots(runner, self.last)
        runner.targets = {kept.table for kept in (IN_STATE | IN_CACHE).values()}
        runner.targets |= {*REPORTED, *TALLIED, *STAGED, *history.MEASURED, "read_records", "read_cells", "excesses"}
        self.feeds.follow_renames(runner)
        history.recall(runner, database)
        runner.give_rows("journal", JOURNAL, self.folders.runs.journal())
        # An undo is proposed until none of its proposals is left.
        asked = [run for run in self.runs if run.undo_asked]
        undo = [run for run in asked if (run.undo_asked or "") > last.get("began", "") or run.number in last["undoing"]]
        runner.give_rows("runs_to_undo", "run integer", [(run.number,) for run in undo])
        runner.give_rows("accepted_sources", "source varchar", [(name,) for name in options.accept])
        accepted_run = self.runs[-1].number if self.runs and PRODUCTION in options.accept else None
        self.report |= {
            "trusted_run": accepted_run or last.get("trusted_run", 0),
            "last_answer": decisions.give_answers(runner, database, last.get("last_answer", 0), last.get("began", "")),
            "suppressions": decisions.give_suppressions(runner, database),
        }
        runner.give_values(trusted_run=self.report["trusted_run"], restored_backup=options.restored)
        # Each rematch is news, even straight after another.
        runner.give_value("rematch", options.rematch, version_of(options.rematch and self.report["began"]))
        runner.give_value("runs", self.runs, version_of([(run.number, run.at, run.undo_asked) for run in self.runs]))
        runner.give_value("began", self.report["began"], NO_NEWS)
        return decisions.give_verdicts(runner, database, self.last.last_verdict if self.last else 0)

    def _read_both(self) -> dict[str, SourceReport]:
        """Production is read in a second thread, since most sources need not wait for it."""
        read = self.mirroring.prepare_reading(self.runner, self.runner.rows("untyped"))

        def read_production() -> None:
            with self.progress.step("reading production"):
                read()

        with self.mirroring.db.in_background(read_production) as production:
            self.mirroring.give_entities(self.runner, wait=production.result)
            with self.progress.step("reading the sources"):
                sources = self.feeds.read(self.runner)
            production.result()
        return sources

    def _check_language(self) -> None:
        before, language = self.last_report.get("language", ""), self.site.config.language
        if before == language or PRODUCTION in self.options.accept:
            return
        self.runner.need("last_ledger", "all_facts", "shape_fields")
        if not self.options.restored and (self.runs or self.db.has("from last_ledger")):
            stopping.check_language_kept(before, language)
        if self.runner.version("all_facts") != EMPTY:
            stopping.check_language(self.db, language, self.site.config.namespace)

    def _publish(self, sources: dict[str, SourceReport], snapshot: Snapshot, last_verdict: int) -> dict[str, Any]:
        """Everything is written beside the last night's files first, and one row in SQLite then switches over."""
        db, runner, folders, report, stage = self.db, self.runner, self.folders, self.report, self.progress.step
        files, cache = PendingFiles(folders, "night"), Cache(folders)
        with stage("saving the night"):
            rows = {table: runner.rows(table) for table in (*REPORTED, *history.MEASURED)}
            report |= withholding.marks(runner)
            self._save()
        with stage("writing the pending files"):
            report |= {
                "sources": {name: asdict(source) for name, source in sources.items()},
                "looked_at": 0 if self.is_repeat else rows["dirty_count"][0][0],
                "undoing": [number for (number,) in rows["runs_being_undone"]],
                "unfinished": [run.number for run in folders.runs.unfinished()],
                "unconfirmed": len(rows["unconfirmed"]),
            }
            counts = tally(runner, self.number, report)
            files.prepare(db, counts)
            report["snapshot"] = asdict(replace(snapshot, expected=snapshot.triples - counts["triples"]["retract"]))
        with stage("updating staging"), folders.locked("staging", wait=True):
            cache.forget_night(self.number)
            cache.stage_night(runner, self.number)
        report["seconds"] = self.progress.seconds
        report["step_seconds"] = {name: round(seconds, 3) for name, seconds in runner.seconds.items()}
        with folders.locked("pending", wait=True):
            with folders.database.transaction() as connection:
                updates = [(status, run, change) for run, change, status, _ in rows["journal_updates"]]
                connection.executemany("update journal set status = ? where run = ? and change = ?", updates)
                store_verdicts(connection, map(tuple, rows["auto_verdicts"]), "approved", "auto_approve", None)
                folders.nights.publish(connection, self.number, last_verdict, report)
            files.switch()
        return counts

    def _save(self) -> None:
        _, folder = self.folders.nights.prepare()
        earlier = self._memory_folder(self.number - 1) if self.remembers else None
        save_accumulators(self.runner, self.site, self.mirroring.mirror)
        self.db.run("set preserve_insertion_order = false")  # lets all threads write
        save(self.runner, IN_CACHE, fresh_folder(self._memory_folder(self.number)), earlier, self.memory)
        save(self.runner, IN_STATE, folder, self.last.folder if self.last else None, self.memory)
        self.db.run("reset preserve_insertion_order")
        proposals = f"select * exclude (offered) from {parquet(folder, 'proposals')}"
        self.runner.saved["proposals"] = self.runner.view_of("proposals", proposals, self.runner.version("proposals"))

    def _tidy_up(self) -> None:
        folders = self.folders
        folders.nights.drop_old()
        Cache(folders).drop_old()
        drop_old_mirrors(folders.cache, self.number)
        for folder in set(folders.cache.glob("steps-*")) - {self._memory_folder(self.number)}:
            shutil.rmtree(folder, ignore_errors=True)
        recent = [source_reports(night.report) for night in folders.nights.latest(self.site.config.keep_nights)]
        used = [[*source.files, *source.lookup_files.values()] for sources in recent for source in sources.values()]
        self.copies.drop_all_but([copy for files in used for _, copy in files])
