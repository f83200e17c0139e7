"""Brings the snapshot and the ledger into line with what has been applied since last night."""

from dataclasses import dataclass

from ingest.errors import IngestError
from ingest.merge.ledger import forget_writes, record_writes
from ingest.night.awake import wake, wake_all
from ingest.production.base import Taken
from ingest.state.runs import TAKEN, Run
from ingest.tables import Tables

FOLDED = "run integer, change varchar"
OFFERED_NIGHTS = 14  # how long a pending file may take to be loaded by hand and show in a dump


@dataclass(frozen=True)
class Snapshot:
    """`expected` is the fewest triples that production should have after loading all that the night left pending.

    A dump's file may be dated long after its content, which is from some time between `earliest` and `taken`.
    """

    earliest: str
    taken: str
    fingerprint: str
    triples: int
    expected: int = 0
    written: str = ""  # the date of a dump's file


def date_snapshot(taken: Taken, last: Snapshot | None, from_file: bool) -> tuple[str, str]:
    """Returns `earliest` and `taken`. A dump with last night's content is as old as last night's."""
    if not (from_file and last):
        return taken.at, taken.at
    if last.fingerprint == taken.mark:
        return last.earliest, min(taken.at, last.taken)
    return last.taken, taken.at


def bring_forward(db: Tables, runs: list[Run], earliest: str, taken: str) -> None:
    """Fills `played` with the changes that are younger than the snapshot, and those that `apply` has yet to finish."""
    db.make("ahead", f"from journal where status = 'sending' or ({TAKEN} and stamp > $taken)", taken=taken)
    if earliest < taken:
        _add_runs_the_dump_missed(db, runs, earliest, taken)
    for run in _among(db, runs, "ahead"):
        db.make(
            "playing", f"from {run.table('triples')} semi join (from ahead where run = {run.number}) using (change)"
        )
        db.run("delete from played where (s, p, same_term(o)) in (select (s, p, same_term(o)) from playing)")
        db.run("insert into played select s, p, o, adds from playing")


def _add_runs_the_dump_missed(db: Tables, runs: list[Run], earliest: str, taken: str) -> None:
    """Adds to `ahead` the runs since `earliest` that follow the last one of which the dump shows anything."""
    db.make(
        "undated",
        "from journal where status = 'written' and stamp > $earliest and stamp <= $taken",
        earliest=earliest,
        taken=taken,
    )
    if not (undated := _among(db, runs, "undated")):
        return
    written = " union all ".join(
        f"select run, s, p, same_term(o) as o, adds from {run.table('triples')} "
        f"join undated using (change) where run = {run.number}"
        for run in undated
    )
    # A triple that one run added and another retracted proves nothing.
    telling = f"from ({written})" + (len(undated) > 1) * " qualify count(*) over (partition by s, p, o) = 1"
    # What is new in the dump mostly settles it, and spares a pass over the rest.
    came = "(select s, p, same_term(o) as o from came)"
    if db.has(f"from ({telling}) semi join {came} using (s, p, o) where adds and run = {undated[-1].number}"):
        return
    db.run(f"""
        insert into ahead
        with telling as ({telling}),
        dumped as (
            select (s, p, same_term(o)) from (
                select s, p, o from came
                union all select s, p, o from last_quads anti join went using (id) where id is not null)
            semi join telling using (s))
        from undated
        where run > (select coalesce(max(run), 0) from telling where adds = ((s, p, o) in (from dumped)))""")


def _shown(edits: str) -> str:
    """A query for the edits, each with whether production shows it (`done`) or what was there before (`undone`)."""
    return f"""
        with e as not materialized ({edits}),
        shown as not materialized (from facts where not abroad and value is not null),
        now as (
            -- What release 0.1 wrote is known by its very text.
            select kind, entity, field, list_concat(list(value), list(lexical(term)) filter (is_literal(term))) as ps
            from shown semi join (from e where old <> []) using (kind, entity, field) group by all),
        compared as (
            select e.*, coalesce(ps, []) as ps,
                new is not null and (kind, entity, field, new) in (
                    select (kind, entity, field, value) from shown) as has_new
            from e left join now using (kind, entity, field) semi join shape_fields using (kind, field)),
        judged as (
            select * exclude (ps, has_new), (has_new or new is null) and not list_has_any(ps, old) as after,
                list_has_all(ps, old) and not has_new as before
            from compared)
        select * exclude (after, before), if(undoes, before, after) as done, if(undoes, after, before) as undone
        from judged"""


def confirm_exports(db: Tables, runs: list[Run]) -> None:
    """Marks in `journal` the exported changes that a later dump shows, and those that it lacks."""
    db.make("journal_before", "from journal")
    exported = db.column(
        "select distinct run from journal anti join ahead using (run, change) where status = 'exported'"
    )
    for run in (run for run in runs if run.number in exported):
        _wake_for(db, _edits_of(run, "(from journal where status = 'exported')"))
        # A repair leaves the value as it was. If it is lost, it is simply proposed again.
        done = f"select change from ({_shown(_awake_edits_of(run, 'journal'))}) where done or old = [new]"
        db.run(f"""
            update journal set status = if(change in ({done}), 'written', 'lost')
            where run = {run.number} and status = 'exported'
                and (run, change) not in (select (run, change) from ahead)""")


def find_lost_runs(db: Tables, runs: list[Run], restored: bool) -> None:
    """Stops the night if the latest run has mostly vanished or, if production was `restored`, marks such runs lost.

    A restore loses the latest runs, so the search ends at the first one that is still there. Whatever has vanished
    is awake, since production has changed there or differs from the ledger.
    """
    for run in reversed(runs):
        written = "(from journal_before anti join ahead using (run, change) where status = 'written')"
        changes = db.value(f"select count(*) from {written} where run = {run.number}")
        if not changes:
            continue
        shown = _shown(_awake_edits_of(run, written))
        vanished = db.value(f"select count(*) from (select change from ({shown}) group by all having bool_and(undone))")
        if vanished * 2 <= changes or not (restored or vanished >= 5 or vanished == changes >= 3):
            return
        if not restored:
            raise IngestError(
                f"{vanished:,} of the {changes:,} changes of run {run.number} have vanished from production, "
                "so nothing was changed. If it was restored from a backup, run: vivo-ingest nightly --restored. "
                "If people made these edits, run: vivo-ingest nightly --accept production"
            )
        db.run(f"""
            update journal set status = 'lost' where run = {run.number} and status = 'written' and change in (
                select change from ({shown}) group by change having not bool_or(done))""")


def _edits_of(run: Run, changes: str) -> str:
    return f"""
        select *, {run.number} as run from {run.table("edits")}
        where change in (select change from {changes} where run = {run.number})"""


def _awake_edits_of(run: Run, changes: str) -> str:
    return f"{_edits_of(run, changes)} and owner in (from awake)"


def _wake_for(db: Tables, edits: str) -> None:
    """The edits of a merge or a suppression do not name the owners that the ledger has."""
    if db.has(f"from ({edits}) where unit in ('merge', 'suppress')"):
        wake_all(db)
    wake(db, f"select owner from ({edits})")


def advance_ledger(db: Tables, runs: list[Run], by_hand: bool) -> None:
    """Advances `ledger`, and makes `folded` (the changes that it now takes in) and `spent` (their lines).

    With `by_hand`, pending files may have been loaded without us, and whatever production shows of them counts as
    written.
    """
    db.make("folded", f"select run, change from journal where {TAKEN}")
    db.make("to_fold", "from folded except from last_folded")
    db.make("to_unfold", "from last_folded except from folded")
    db.load("spent", "line bigint, plain bigint, undoes boolean")
    for run in _among(db, runs, "to_unfold")[::-1]:
        _wake_for(db, _edits_of(run, "to_unfold"))
        forget_writes(db, f"from ({_edits_of(run, 'to_unfold')}) where not undoes")
        record_writes(db, f"from ({_edits_of(run, 'to_unfold')}) where undoes")
    for run in _among(db, runs, "to_fold"):
        edits = _edits_of(run, "to_fold")
        _wake_for(db, edits)
        record_writes(db, f"from ({edits}) where not undoes")
        forget_writes(db, f"from ({edits}) where undoes")
        db.run(f"insert into spent select distinct line, plain, undoes from ({edits})")
    _take_in_offers(db, by_hand)


def _take_in_offers(db: Tables, by_hand: bool) -> None:
    """Records as written what production shows of the pending files, and keeps the rest in `offers` for a while."""
    # Nobody types in an IRI that we minted, so a new entity that shows up came from our files, whatever the production.
    offered = f"""
        from (
            from last_edits where line in (select line from last_lines where offered)
            union all by name
            from last_offers)
        where line not in (select line from spent) and not undoes and ({by_hand} or entity in (
            select entity from last_edits semi join entities using (entity)
            where field = 'exists' and new is not null))"""
    _wake_for(db, offered)
    db.make("offers", _shown(offered))
    record_writes(
        db,
        """
        with taken as not materialized (select *, null::integer as run from offers where done)
        from taken where age is null
        union all
        from (from taken where age is not null)
        anti join (from taken where age is null) using (kind, entity, field, new)
        qualify row_number() over (partition by kind, entity, field, new order by age) = 1""",
    )
    db.run("insert into spent select distinct line, plain, false from offers where done")
    db.make(
        "offers",
        f"""
        select * exclude (done, undone) replace (coalesce(age, 0) + 1 as age) from offers
        where not done and coalesce(age, 0) < {OFFERED_NIGHTS}""",
    )


def _among(db: Tables, runs: list[Run], changes: str) -> list[Run]:
    numbers = db.column(f"select distinct run from {changes}")
    return [run for run in runs if run.number in numbers]
