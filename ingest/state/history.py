"""What has been run and decided, and by whom."""

from typing import Any

from ingest.state.database import Database
from ingest.state.suppressions import noted_by_last_night

Row = dict[str, Any]


def runs(database: Database) -> list[Row]:
    return database.rows("""
        select run, night, runs.at, who, count(*) filter (where status in ('written', 'exported')) as written,
            count(*) filter (where status = 'sending') as unfinished,
            count(*) filter (where status in ('held', 'refused')) as held,
            count(*) filter (where status = 'lost') as lost, undo_asked
        from runs left join journal using (run) group by run order by run desc""")


def changes_of_run(database: Database, run: int) -> list[Row]:
    """Each change with the last approval that it had before the run."""
    changes = database.rows(
        """
        with approvals as (
            select change, max(id), about, who, at, note from verdicts
            where verdict = 'approved' and at <= (select at from runs where run = ?1) group by change)
        select change, status, reason, about, who as approved_by, approvals.at as approved_at, note
        from journal left join approvals using (change) where run = ?1 order by about, change""",
        run,
    )
    return discreet(database, changes)


def decisions(database: Database, limit: int) -> list[Row]:
    made = database.rows(
        """
        select change as id, about, verdict as decision, who, at, note from verdicts
        union all
        select question, about,
            answer || coalesce(' ' || target, '') || case when retired is null then '' else ' (taken back)' end,
            who, at, note
        from answers where id in (select max(id) from answers group by question, retired)
        order by at desc limit ?""",
        limit,
    )
    return discreet(database, made)


def discreet(database: Database, rows: list[Row]) -> list[Row]:
    """The name of a position or an award says what it is. Of a suppressed person's, only whose it was stays."""
    names = noted_by_last_night(database, "suppressed_names")
    for row in rows if names else ():
        about = row["about"] or ""
        if name := next((name for name in names if name in about), None):
            row["about"] = f"{about.split()[0]} {'' if about.startswith('person ') else 'of '}{name}"
    return rows
