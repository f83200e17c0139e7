"""Counts what is pending."""

from typing import Any

from ingest.findings import HABIT
from ingest.review.standing import OPEN, net_triples
from ingest.tables import Tables

OPEN_LINES = f"select line from standing where {OPEN}"


def find_states(db: Tables) -> None:
    """Makes `change_states` and `question_states`: each change with its `status`, each question with its `answer`."""
    db.make(
        "change_states",
        """
        select c.*, status
        from changes c
        join (
            select change,
                case
                    when bool_or(status = 'pending') then 'pending'
                    when bool_or(status = 'approved') then 'approved'
                    when bool_or(status = 'applied') then 'applied'
                    when bool_or(status = 'rejected' and not asks) then 'rejected'
                    when bool_or(status = 'blocked' and not asks) then 'blocked'
                end as status
            from lines join standing using (line)
            group by change) using (change)
        where status is not null""",
    )
    db.make(
        "question_states",
        """
        select q.*,
            coalesce(
                answer,
                case status when 'rejected' then 'vivo' when 'approved' then 'source' when 'applied' then 'source' end
            ) as answer
        from questions q
        left join answered_questions using (question)
        left join standing using (line)
        where status is distinct from 'blocked'""",
    )


def tally(db: Tables, night: int, report: dict[str, Any]) -> dict[str, Any]:
    """Also makes `net`, the triples of all open lines."""
    find_states(db)
    db.make("net", net_triples(OPEN_LINES))
    states = dict(db.tuples("select status, count(*) from change_states group by status"))
    adds, retractions = db.tuples("select count(*) filter (adds), count(*) filter (not adds) from net")[0]
    return {
        "night": night,
        "at": report["began"][:19] + "Z",
        "changes": {
            status: states.get(status, 0) for status in ("pending", "approved", "rejected", "blocked", "applied")
        },
        "open_changes": db.rows(f"""
            select kind, type, count(*) as changes from change_states where {OPEN} group by all
            order by min(turn) % 100, type"""),
        "questions": db.rows("""
            select count(*) filter (answer is null) as open, count(answer) as answered from question_states""")[0],
        "triples": {"add": adds, "retract": retractions},
        "out_of_reach": db.value("""
            select count(*) from findings f
            where level = 'unreachable'
                and key in (select entity from lines join standing using (line)
                    where status = 'blocked' and unit <> 'suppress')"""),
        "suppressed_in_vivo": db.value("""
            select count(*) from lines join standing using (line)
            where unit = 'suppress' and (status in ('rejected', 'blocked')
                or entity in (select key from findings where level = 'unreachable' and field = 'part of profile'))"""),
        "unconfirmed": report.get("unconfirmed", 0),
        "sources": {
            name: {
                key: source[key]
                for key in ("read", "converted", "skipped", "rejected", "held", "proves_absence", "unread_columns")
            }
            for name, source in report["sources"].items()
        },
        "problems": db.value(f"""
            select count(*) from findings
            where level in ('rejected', 'refused', 'unresolved', 'flagged') and not {HABIT}"""),
        "feedback": db.value("select count(*) from findings where level = 'edited'"),
        "unfinished": report["unfinished"],
    }
