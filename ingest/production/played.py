"""Dates a snapshot, and plays onto it the runs that are younger than it is."""

from dataclasses import dataclass
from typing import Any

from ingest.pipeline.tables import Tables
from ingest.production.base import Taken
from ingest.state.runs import TAKEN, Run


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


def bring_forward(db: Tables, runs: list[Run], earliest: str, taken: str) -> list[tuple[Any, ...]]:
    """Fills `played` with the changes that are younger than the snapshot, and those that `apply` has yet to finish.

    Returns the run and id of each.
    """
    db.make("younger", f"from journal where status = 'sending' or ({TAKEN} and stamp > $taken)", taken=taken)
    if earliest < taken:
        _add_runs_the_dump_missed(db, runs, earliest, taken)
    changes = db.tuples("select run, change from younger order by all")
    numbers = {number for number, _ in changes}
    for run in (run for run in runs if run.number in numbers):
        db.make(
            "playing", f"from {run.table('triples')} semi join (from younger where run = {run.number}) using (change)"
        )
        db.run("delete from played where (s, p, same_term(o)) in (select (s, p, same_term(o)) from playing)")
        db.run("insert into played select s, p, o, adds from playing")
    return changes


def _add_runs_the_dump_missed(db: Tables, runs: list[Run], earliest: str, taken: str) -> None:
    """Adds to `younger` the runs since `earliest` that follow the last one of which the dump shows anything."""
    db.make(
        "undated",
        "from journal where status = 'written' and stamp > $earliest and stamp <= $taken",
        earliest=earliest,
        taken=taken,
    )
    numbers = db.column("select distinct run from undated")
    if not (undated := [run for run in runs if run.number in numbers]):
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
        insert into younger
        with telling as ({telling}),
        dumped as (
            select (s, p, same_term(o)) from (
                select s, p, o from came
                union all select s, p, o from last_quads anti join went using (id) where id is not null)
            semi join telling using (s))
        from undated
        where run > (select coalesce(max(run), 0) from telling where adds = ((s, p, o) in (from dumped)))""")
