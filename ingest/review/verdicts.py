"""Records approvals, rejections and answers."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import Any

from ingest.errors import UsageError
from ingest.pipeline.tables import Row, Tables, quoted
from ingest.review.filter import Filter
from ingest.state.database import now

ANSWERS = {
    "conflict": {"source": "take the source's value", "vivo": "keep VIVO's value"},
    "match": {"same": "it is that one", "different": "it is none of these", "new": "make a new one"},
    "author": {"same": "it is that person", "different": "it is none of these", "new": "it is none of our people"},
    "reused": {"same": "it is the same, under a new name", "new": "the key has passed to another"},
    "identifier": {"same": "it is that person", "different": "it is someone else, who does not get the iD"},
    "deleted": {"keep": "it stays deleted", "restore": "propose it again", "merged": "it was merged into another"},
}
# The rows for `store_verdicts`.
PICKED_VERDICTS = """
    select change, any_value(noun || ' ' || name) as about, to_json(list(distinct proposal))::varchar as proposals
    from proposals semi join picked using (proposal) join changes using (change) group by change"""


def pick_by_filter(db: Tables, chosen: Filter, *, fill_only: bool = True, statuses: str = "review_status") -> None:
    """Adds to `picked` the pending proposals that fit. A source or a field picks just its own proposals of a change."""
    tests = {
        "[source]": chosen.sources,
        "[c.kind]": chosen.kinds,
        "[type]": chosen.types,
        "[scope, field]": chosen.fields,
    }
    fits = "".join(
        f" and list_has_any({have}, [{', '.join(map(quoted, want))}])" for have, want in tests.items() if want
    )
    db.run(f"""
        insert into picked
        select proposal from proposals l join {statuses} using (proposal) join changes c using (change)
        where status = 'pending' and ({fill_only} or not (c.fill_only and type = 'new')) {fits}""")


def pick_by_id(db: Tables, ids: Sequence[str], verdict: str) -> None:
    """Adds to `picked` the proposals of changes (c1a2b3c4d5e) or single proposals (c1a2b3c4d5e.2).

    Approving a change leaves out the proposals that were rejected one by one, unless there is nothing else to approve.
    """
    db.load("asked_for", "id varchar", [(given.strip().lower(),) for given in ids])
    db.make("numbered", f"{numbered_proposals()} where change in (select split_part(id, '.', 1) from asked_for)")
    if unknown := db.column(
        "select id from asked_for except select unnest([change, change || '.' || n]) from numbered order by 1"
    ):
        raise UsageError(
            f"There is no change {', '.join(unknown[:5])}. A later night may have replaced it; "
            "`vivo-ingest status --list` shows the current ones. Nothing was decided."
        )
    db.run(
        """
        insert into picked
        select proposal from numbered where status <> 'applied' and change || '.' || n in (from asked_for)
        union
        select proposal from (from numbered where status <> 'applied' and change in (from asked_for))
        qualify $verdict <> 'approved'
            or status <> 'rejected'
            or not bool_or(status in ('pending', 'approved')) over (partition by change)""",
        verdict=verdict,
    )


def numbered_proposals() -> str:
    return """
        select *, row_number() over (partition by change order by turn, after, before, proposal) as n
        from proposals join review_status using (proposal)"""


def pick_what_is_mentioned(db: Tables, verdicts: str = "decided") -> None:
    """Approving a work approves the journal that is made only for it."""
    while db.value(f"""
            insert into picked
            select proposal from proposals
            where proposal not in (from picked union all select proposal from {verdicts} where verdict <> 'pending')
                and entity in (
                    select entity from proposals
                    where fill_only and scope = 'new' and proposal in (select needed from needs
                        where proposal in (from picked)))"""):
        pass


def store_verdicts(
    connection: sqlite3.Connection, verdicts: Iterable[tuple[Any, ...]], verdict: str, who: str, note: str | None
) -> None:
    rest = (verdict, who, now(), note)
    connection.executemany(
        "insert into verdicts (change, about, proposals, verdict, who, at, note) values (?, ?, ?, ?, ?, ?, ?)",
        (row + rest for row in verdicts),
    )


def answer_rows(
    db: Tables, question: Row, answer: str, target: str | None, always: bool
) -> list[tuple[str | None, ...]]:
    """The (type, subject, answer, target) rows that an answer comes to. Its own row is the last."""
    if always and not (question["identifiers"] and question["type"] in ("match", "author")):
        raise UsageError(
            f"{question['question']} has no identifier, such as an ORCID iD or an e-mail address, for --always."
        )
    subjects = [("always", value) for value in question["identifiers"] or () if always]
    subjects += [(question["type"], subject) for subject in question["subjects"]]
    candidates = [candidate["iri"] for candidate in json.loads(question["candidates"] or "[]")]
    rows: list[tuple[str, str | None]] = [("different", iri) for iri in candidates if answer in ("different", "new")]
    if answer != "different":
        rows.append((answer, _target(db, question, candidates, target) if answer in ("same", "merged") else None))
    return [(*subject, *row) for row in rows for subject in subjects]


def _target(db: Tables, question: Row, candidates: list[str], target: str | None) -> str:
    if target is None and len(candidates) == 1:
        return candidates[0]
    if target and target.isdecimal() and 1 <= int(target) <= len(candidates):
        return candidates[int(target) - 1]
    iri = (target or "").strip("<>")
    known = """
        select kind, entity from entities
        union all select kind, entity from edits where field = 'exists' and new is not null"""
    if iri in candidates or db.has(
        f"from ({known}) where kind = $kind and entity = $iri", kind=question["kind"], iri=iri
    ):
        return iri
    choose = f"a candidate's number (1 to {len(candidates)}) or " if candidates else ""
    raise UsageError(f"{question['question']}: say which, by {choose}the IRI of one of VIVO's {question['kind']}.")
