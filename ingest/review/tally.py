"""Counts what is pending."""

from typing import Any

from ingest.pipeline.runner import Runner
from ingest.review.statuses import OPEN
from ingest.sources.findings import HABIT

TRIPLES = "select count(*) filter (adds) as add, count(*) filter (not adds) as retract from net"
TALLIED = ("net", "change_states", "question_states", "findings", "proposals", "review_status")
STATUSES = ("pending", "approved", "rejected", "blocked", "applied")
COUNTS = f"""
    with stuck as (select entity, scope, status from proposals join review_status using (proposal))
    select
        (select map_from_entries(list((status, n)))
            from (select status, count(*) as n from change_states group by all)) as states,
        (select list({{kind: kind, type: type, changes: n}} order by turn, type) from (
            select kind, type, count(*) as n, min(turn) % 100 as turn from change_states where {OPEN}
            group by kind, type)
        ) as open_changes,
        (select {{open: count(*) filter (answer is null), answered: count(answer)}} from question_states) as questions,
        (select count(*) from findings where level = 'unreachable'
            and key in (select entity from stuck where status = 'blocked' and scope <> 'suppress')) as out_of_reach,
        (select count(*) from stuck where scope = 'suppress' and (status in ('rejected', 'blocked')
            or entity in (select key from findings where level = 'unreachable' and field = 'part of profile'))
        ) as suppressed_in_vivo,
        (select count(*) from findings
            where level in ('rejected', 'refused', 'unresolved', 'flagged') and not {HABIT}) as problems,
        (select count(*) from findings where level = 'edited') as feedback"""


def tally(runner: Runner, night: int, report: dict[str, Any], *, with_triples: bool = True) -> dict[str, Any]:
    runner.need(*(table for table in TALLIED if with_triples or table != "net"))
    (counts,) = runner.db.rows(COUNTS)
    counts["triples"] = runner.db.rows(TRIPLES)[0] if with_triples else None
    return {
        "night": night,
        "at": report["began"][:19] + "Z",
        "changes": {status: (counts["states"] or {}).get(status, 0) for status in STATUSES},
        "open_changes": counts["open_changes"] or [],
        **{name: counts[name] for name in ("questions", "triples", "out_of_reach", "suppressed_in_vivo")},
        "unconfirmed": report.get("unconfirmed", 0),
        "sources": {
            name: {
                key: source[key]
                for key in ("read", "converted", "skipped", "rejected", "held", "proves_absence", "unread_columns")
            }
            for name, source in report["sources"].items()
        },
        "problems": counts["problems"],
        "feedback": counts["feedback"],
        "unfinished": report["unfinished"],
    }
