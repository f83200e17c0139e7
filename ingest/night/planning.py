"""From records to pending lines: identity, the merge and the guards."""

from collections.abc import Sequence

from ingest.identity import identify
from ingest.identity.authors import credit_bylines
from ingest.merge import merge
from ingest.merge.guards import Excess, bar_held_sources, find_excesses
from ingest.night.resting import Resting
from ingest.progress import Progress
from ingest.quality.intake import hold_source
from ingest.site import Site
from ingest.state.report import SourceReport
from ingest.state.runs import Run
from ingest.tables import Tables


def plan(
    db: Tables,
    site: Site,
    reports: dict[str, SourceReport],
    progress: Progress,
    *,
    resting: Resting | None = None,
    rematch: bool = False,
    accept: Sequence[str] = (),
    undo: Sequence[Run] = (),
    dump: str | None = None,
) -> None:
    """Plans again whenever a guard puts a source back to its last good state."""
    db.make("reading_findings", "from findings")
    while True:
        with progress.step("matching"):
            identify(db, site, rematch, _held(reports))
            if resting:
                resting.wake_the_changed()
            credit_bylines(db, site, rematch)
        with progress.step("comparing"):
            merge(db, site, undo, dump)
            excesses = find_excesses(db, site.config, list(accept))
        changed = [excess for excess in excesses if _has_changed(db, excess.source)]
        if not changed:
            break
        db.make("findings", "from reading_findings")
        for excess in changed:
            hold_source(db, excess.source)
            _hold(reports, excess)
        db.make("reading_findings", "from findings")
    # Something other than the source's own records is the cause, so there is no better state to go back to.
    for excess in excesses:
        db.run(
            "insert into barred select line from risky anti join accepted using (line) where source = $name",
            name=excess.source,
        )
        _hold(reports, excess)
    bar_held_sources(db, _held(reports))


def _held(reports: dict[str, SourceReport]) -> list[str]:
    return [name for name, report in reports.items() if report.held]


def _hold(reports: dict[str, SourceReport], excess: Excess) -> None:
    report = reports.setdefault(excess.source, SourceReport(origin=excess.source))
    report.held, report.read = report.held or str(excess), 0


def _has_changed(db: Tables, source: str) -> bool:
    now, before = (f"select record, print from {table} where source = $source" for table in ("records", "last_records"))
    return db.has(f"({now} except {before}) union all ({before} except {now})", source=source)
