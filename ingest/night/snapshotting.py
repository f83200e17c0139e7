"""Takes tonight's snapshot, and stops the night if it cannot be trusted."""

from ingest.night import stopping
from ingest.pipeline.runner import Runner
from ingest.production.base import LastSeen, Taken
from ingest.production.mirroring import Mirroring
from ingest.production.played import Snapshot, bring_forward, date_snapshot
from ingest.state.nights import Night
from ingest.state.runs import Run


def take_snapshot(
    runner: Runner,
    mirroring: Mirroring,
    night: Night | None,
    runs: list[Run],
    *,
    restored: bool,
    trusted: bool,
    offline: bool,
) -> Snapshot:
    """Gives the runner production's statements, and the changes that are `ahead` of them.

    With `offline`, production is taken to be as last seen, with the runs since. A `trusted` snapshot is not checked.
    """
    db, is_dump = mirroring.db, mirroring.site.config.production.path is not None
    last = Snapshot(**night.report["snapshot"]) if night else None
    last_seen = LastSeen(Taken(last.written or last.taken, last.fingerprint)) if last and offline else None
    taken = mirroring.compare(last_seen)
    earliest, at = date_snapshot(taken, last, from_file=is_dump)
    if runs:
        runner.need("journal")
        ahead = bring_forward(db, runs, at if restored else earliest, at)
        runner.give_rows("ahead", "run integer, change varchar", ahead)
    cut_off = stopping.count_missing_tail(db, night, runs) if is_dump else 0
    snapshot = Snapshot(earliest, at, taken.mark, mirroring.save_statements(), written=taken.at if is_dump else "")
    if not trusted:
        stopping.check_size(snapshot.triples, last)
        stopping.check_dump_is_whole(db, mirroring.emptied)
        stopping.check_tail(cut_off)
    mirroring.give_statements(runner)
    return snapshot
