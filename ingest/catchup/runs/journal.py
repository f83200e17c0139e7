"""Checks the journal against production: which runs have arrived there, and which have vanished."""

from ingest.catchup.showing import shown
from ingest.errors import IngestError
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.state.runs import JOURNAL, Run
from ingest.state.tables import EDITS

FEW_TO_VANISH, FEWEST_TO_VANISH = 5, 3  # changes; the second counts only if they are all of a run


@step(
    reads="journal ahead all_facts shape_fields",
    makes={"journal_updates": JOURNAL},
    only_if="journal",
    versioned_by_content="journal_updates",
)
def review_journal(db: Tables, runs: list[Run], trusted_run: int, restored_backup: bool) -> None:
    """The changes that get a new status. Those `ahead` of the snapshot cannot be judged by it."""
    db.make("judgeable", "from journal anti join ahead using (run, change)")
    db.make("journal_updates", "from journal limit 0")
    for number in db.column("select distinct run from judgeable where status = 'exported'"):
        _confirm_export(db, next(run for run in runs if run.number == number))
    # A restore loses the latest runs, so the search ends at the first one that is still there.
    for run in reversed([run for run in runs if run.number > trusted_run or restored_backup]):
        changes = db.value(f"select count(*) from judgeable where run = {run.number} and status = 'written'")
        if changes and not _mark_if_lost(db, run, changes, restored_backup):
            break


def _edits_of(run: Run, status: str) -> str:
    return f"""
        from {run.table("edits")} semi join shape_fields using (kind, field)
        where change in (select change from judgeable where run = {run.number} and status = '{status}')"""


def _confirm_export(db: Tables, run: Run) -> None:
    """A repair leaves the value as it was, and counts as written. If it is lost, it is simply proposed again."""
    done = f"select change from ({shown(_edits_of(run, 'exported'))}) where done or old = [new]"
    db.run(f"""
        insert into journal_updates
        select * replace (if(change in ({done}), 'written', 'lost') as status)
        from judgeable where run = {run.number} and status = 'exported'""")


def _mark_if_lost(db: Tables, run: Run, changes: int, restored: bool) -> bool:
    """If the run has mostly vanished, it stops the night or, if production was `restored`, marks the changes lost."""
    edits = _edits_of(run, "written")

    def count_vanished(among: str) -> int:
        return int(
            db.value(f"select count(*) from (select change from ({shown(among)}) group by all having bool_and(undone))")
        )

    # One edit of each change mostly shows that the run is still there.
    if count_vanished(f"select distinct on (change) * {edits}") * 2 <= changes:
        return False
    vanished = count_vanished(edits)
    if vanished * 2 <= changes or not (
        restored or vanished >= FEW_TO_VANISH or vanished == changes >= FEWEST_TO_VANISH
    ):
        return False
    if not restored:
        raise IngestError(
            f"{vanished:,} of the {changes:,} changes of run {run.number} have vanished from production, "
            "so nothing was changed. If it was restored from a backup, run: vivo-ingest nightly --restored. "
            "If people made these edits, run: vivo-ingest nightly --accept production"
        )
    db.run(f"""
        insert into journal_updates
        select * replace ('lost' as status) from judgeable
        where run = {run.number} and change in (select change from ({shown(edits)})
            group by all having not bool_or(done))""")
    return True


@step(
    reads="changes_to_fold", makes={"edits_to_fold": f"{EDITS}, run integer, taken boolean"}, only_if="changes_to_fold"
)
def gather_edits(db: Tables, runs: list[Run]) -> None:
    """The edits that production has `taken` since last night, and those that it turns out to have lost."""
    numbers = db.column("select distinct run from changes_to_fold")
    db.make(
        "edits_to_fold",
        " union all by name ".join(
            f"select * exclude (change) from {run.table('edits')} "
            f"join (from changes_to_fold where run = {run.number}) using (change)"
            for run in runs
            if run.number in numbers
        ),
    )
