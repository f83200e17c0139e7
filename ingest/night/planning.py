"""Plans again whenever a guard puts a source back to its last good state."""

from dataclasses import dataclass

from ingest.pipeline.progress import Progress
from ingest.pipeline.runner import Runner
from ingest.state.report import SourceReport


@dataclass(frozen=True)
class Excess:
    """A row of merge/guards/excesses.sql."""

    source: str
    rewritten: int
    before: int
    tonight: int
    changed: bool

    def __str__(self) -> str:
        return (
            f"it would remove or rewrite {self.rewritten:,} of its {self.before:,} records "
            f"(tonight it has {self.tonight:,}). If that is meant, run: vivo-ingest nightly --accept {self.source}"
        )


def plan(runner: Runner, reports: dict[str, SourceReport], progress: Progress) -> None:
    """Notes in the reports which sources the guards hold, and why."""
    held: list[str] = []
    while True:
        with progress.step("matching"):
            runner.version("links")
            runner.version("bylines_in_question")
        with progress.step("comparing"):
            runner.version("unworded_proposals")
            excesses = [Excess(*row) for row in runner.rows("excesses")]
        changed = [excess for excess in excesses if excess.changed and excess.source not in held]
        for excess in changed or excesses:
            report = reports.setdefault(excess.source, SourceReport(origin=excess.source))
            report.held, report.read = report.held or str(excess), 0
        if not changed:
            return
        held += [excess.source for excess in changed]
        runner.give_rows("guard_holds", "source varchar", [(source,) for source in held])


def count_records(runner: Runner, reports: dict[str, SourceReport]) -> None:
    """Completes the counts, now that matching has had its say."""
    totals = {(source, level): records for source, level, records in runner.rows("lost_records")}
    for name, report in reports.items():
        report.skipped, report.rejected = (totals.get((name, level), 0) for level in ("skipped", "rejected"))
        report.converted = report.read - report.skipped - report.rejected
