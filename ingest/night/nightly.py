"""One night, from the snapshot to the pending files."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ingest.errors import UsageError, suggestion
from ingest.fingerprints import fingerprint
from ingest.folders import Folders
from ingest.identity.suppressed import withhold_findings
from ingest.merge.ledger import forget_moved_fields
from ingest.merge.undo import undo_lines
from ingest.merge.watches import find_watches
from ingest.night import catching_up, stopping, withholding
from ingest.night.carried import load_last_night, save_night
from ingest.night.catching_up import Snapshot
from ingest.night.feeds import Feeds, count_records, with_source_renamed
from ingest.night.planning import plan
from ingest.night.resting import FOR_TOMORROW, Resting
from ingest.production.base import LastSeen, Taken
from ingest.production.mirror import drop_old_mirrors
from ingest.production.mirroring import Mirroring
from ingest.progress import Progress
from ingest.quality import history
from ingest.review import answers, standing
from ingest.review.files import PendingFiles
from ingest.review.questions import gather_questions
from ingest.review.tally import tally
from ingest.review.verdicts import approve_by_rule, store_verdicts
from ingest.review.wording import describe_lines
from ingest.shapes.catalog import load_catalog
from ingest.site import Site
from ingest.sources.raw_copies import RawCopies
from ingest.spark import chosen_engine
from ingest.staging.cache import Cache
from ingest.state.database import now
from ingest.state.report import SourceReport, source_reports
from ingest.tables import Tables

PRODUCTION = "production"  # what `accept` calls the snapshot
STEPS = 9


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
    progress.expect(STEPS)
    with folders.tables() as db, chosen_engine(db, site.config, folders):
        return Tonight(folders, site, db, options, progress).run()


class Tonight:
    def __init__(self, folders: Folders, site: Site, db: Tables, options: Options, progress: Progress) -> None:
        self.folders, self.site, self.db, self.options, self.progress = folders, site, db, options, progress
        self.began = now()
        self.last = folders.nights.current()
        self.last_report = self.last.report if self.last else {}
        self.runs = folders.runs.all()
        self.copies = RawCopies(folders.state / "raw")
        self.number = self.last.number + 1 if self.last else 1
        self.mirroring = Mirroring(db, folders, site, self.number)
        # An undo is proposed until none of its lines is left.
        self.undo = [
            run
            for run in self.runs
            if run.undo_asked
            and (run.undo_asked > self.last_report.get("began", "") or run.number in self.last_report["undoing"])
        ]

    def run(self) -> dict[str, Any]:
        db, step, options = self.db, self.progress.step, self.options
        with step("taking the snapshot"):
            last_verdict = self._recall()
            snapshot = self._take_snapshot()
        last_sources = source_reports(self.last_report)
        feeds = Feeds(db.for_another_thread(), self.site, self.folders.root, self.copies, last_sources)
        resting, sources = self._read_both(feeds)
        plan(
            db,
            self.site,
            sources,
            self.progress,
            resting=resting,
            rematch=options.rematch,
            accept=options.accept,
            undo=self.undo,
            dump=snapshot.written or None,
        )
        with step("putting it into words"):
            self.mirroring.mirror.add(db, FOR_TOMORROW)
            feeds.report_dropped_ids(db)
            standing.carry_verdicts(db)
            describe_lines(db)
            gather_questions(db)
            withholding.strike_from_reasons(withhold_findings(db), sources)
            count_records(db, sources)
            find_watches(db)
            db.load("applied", "line bigint")
            standing.find_standing(db)
        counts = self._publish(sources, snapshot, last_verdict)
        history.keep(db, self.folders, self.site, counts["night"], sources)
        if not options.replay:
            feeds.mark_consumed(sources)
        withholding.strike_from_exports(db, self.folders)
        self._tidy_up()
        return counts

    def _recall(self) -> int:
        """Loads the shapes and all that `state/` holds. Returns the id of the last verdict that tonight knows."""
        load_catalog(self.db, self.site.shapes)
        load_last_night(self.db, self.last)
        history.recall(self.db, self.folders.database, self.site.config)
        self.folders.runs.load_journal(self.db)
        answers.load_answers(
            self.db, self.folders.database, self.last_report.get("last_answer", 0), self.last_report.get("began", "")
        )
        return standing.load_verdicts(self.db, self.folders.database, self.last.last_verdict if self.last else 0)

    def _take_snapshot(self) -> Snapshot:
        db, settings = self.db, self.site.config.production
        last = Snapshot(**self.last_report["snapshot"]) if self.last else None
        last_seen = LastSeen(Taken(last.written or last.taken, last.fingerprint)) if last else None
        taken = self.mirroring.compare(last_seen if self.options.offline else None)
        earliest, at = catching_up.date_snapshot(taken, last, from_file=settings.path is not None)
        catching_up.bring_forward(db, self.runs, at if self.options.restored else earliest, at)
        written = taken.at if settings.path else ""
        cut_off = stopping.count_missing_tail(db, self.last, self.runs) if written else 0
        snapshot = Snapshot(earliest, at, taken.mark, self.mirroring.save_statements(), written=written)
        if not self.options.restored and PRODUCTION not in self.options.accept:
            stopping.check_size(snapshot.triples, last)
            stopping.check_dump_is_whole(db, self.mirroring.emptied)
            stopping.check_tail(cut_off)
            if self.runs or db.has("from last_ledger"):
                stopping.check_language_kept(self.last_report.get("language", ""), self.site.config.language)
        return snapshot

    def _read_both(self, feeds: Feeds) -> tuple[Resting, dict[str, SourceReport]]:
        """Production is read in a second thread, since most sources need not wait for it."""
        renames = feeds.follow_renames()

        def read_production() -> Resting:
            with self.progress.step("reading production"):
                resting = self._read_production()
                for old, new in renames.items():
                    self.db.make("ledger", with_source_renamed("ledger", old, new))
                answers.act_on_answers(self.db)
            return resting

        with self.db.in_background(read_production) as production:
            if feeds.need_production():
                production.result()
            with self.progress.step("reading the sources"):
                sources = feeds.read_all(self.options.replay)
            return production.result(), sources

    def _read_production(self) -> Resting:
        db = self.db
        restored = f"select entity from ({answers.answered_deletions('restore')}) union from last_restored"
        db.make("untyped", f"select distinct kind, entity from last_links where entity in ({restored})")
        self.mirroring.read("from untyped")
        if self.last_report.get("language") != self.site.config.language and PRODUCTION not in self.options.accept:
            stopping.check_language(db, self.site.config.language, self.site.config.namespace)
        resting = Resting(db, self.mirroring.earlier if self._may_rest() else None)
        resting.wake_the_disturbed()
        catching_up.confirm_exports(db, self.runs)
        if PRODUCTION in self.options.accept:
            self.last_report["trusted_run"] = self.runs[-1].number if self.runs else 0
        suspects = [
            run for run in self.runs if run.number > self.last_report.get("trusted_run", 0) or self.options.restored
        ]
        catching_up.find_lost_runs(db, suspects, self.options.restored)
        catching_up.advance_ledger(db, self.runs, by_hand=self.site.config.production.kind == "dump")
        forget_moved_fields(db)
        standing.spend_verdicts(db)
        return resting

    def _may_rest(self) -> bool:
        """Last night's word on who may rest holds only for the same configuration, and a mirror made from its own."""
        unusual = self.options.rematch or self.options.restored or self.undo
        return not unusual and self.last_report.get("resting") == self._resting_basis("parent")

    def _resting_basis(self, edition: str) -> str:
        return fingerprint(self.db.value(f"select {edition} from mirror_edition"), self.site.config)

    def _publish(self, sources: dict[str, SourceReport], snapshot: Snapshot, last_verdict: int) -> dict[str, Any]:
        """Everything is written beside the last night's files first, and one row in SQLite then switches over."""
        db, folders, step = self.db, self.folders, self.progress.step
        number, folder = folders.nights.prepare()
        files, cache = PendingFiles(folders, "night"), Cache(folders)
        with step("saving the night"):
            automatic = approve_by_rule(db, self.site.config.auto_approve)
            save_night(db, folder, self.last)
        with step("writing the pending files"):
            report: dict[str, Any] = {
                "began": self.began,
                "language": self.site.config.language,
                "sources": {name: asdict(source) for name, source in sources.items()},
                "trusted_run": self.last_report.get("trusted_run", 0),
                "last_answer": db.value("select coalesce(max(id), 0) from all_answers"),
                "resting": self._resting_basis("edition"),
                "looked_at": db.value("select count(*) from awake"),
                "undoing": [run.number for run in self.undo if db.has(undo_lines(run))],
                "unfinished": [run.number for run in folders.runs.unfinished()],
                "encodes_text": True,
                "unconfirmed": db.value("select count(*) from unconfirmed"),
                "suppressions": db.column("select id from suppressions order by id"),
                **withholding.marks(db),
            }
            counts = tally(db, number, report)
            files.prepare(db, counts)
            expected = snapshot.triples - counts["triples"]["retract"]
            report["snapshot"] = asdict(replace(snapshot, expected=expected))
        with step("updating staging"), folders.locked("staging", wait=True):
            cache.forget_night(number)
            cache.update_staging(db, number)
        report["seconds"] = self.progress.seconds
        reviewed = db.tuples("select status, run, change from (from journal except from journal_before)")
        with folders.locked("pending", wait=True):
            with folders.database.transaction() as connection:
                connection.executemany("update journal set status = ? where run = ? and change = ?", reviewed)
                store_verdicts(connection, automatic, "approved", "auto_approve", None)
                folders.nights.publish(connection, number, last_verdict, report)
            files.switch()
        return counts

    def _tidy_up(self) -> None:
        self.folders.nights.drop_old()
        Cache(self.folders).drop_old()
        drop_old_mirrors(self.folders.cache, self.number)
        recent = [source_reports(night.report) for night in self.folders.nights.latest(self.site.config.keep_nights)]
        self.copies.drop_all_but(
            [
                copy
                for sources in recent
                for source in sources.values()
                for _, copy in [*source.files, *source.lookup_files.values()]
            ]
        )
