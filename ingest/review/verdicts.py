"""Records approvals, rejections and answers."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from ingest.config.model import AutoApproval
from ingest.errors import UsageError
from ingest.review.filter import Filter
from ingest.review.standing import find_standing
from ingest.state.database import now
from ingest.tables import Row, Tables, quoted

ANSWERS = {
    "conflict": {"source": "take the source's value", "vivo": "keep VIVO's value"},
    "match": {"same": "it is that one", "different": "it is none of these", "new": "make a new one"},
    "author": {"same": "it is that person", "different": "it is none of these", "new": "it is none of our people"},
    "reused": {"same": "the person has changed their name", "new": "the key has passed to someone else"},
    "identifier": {"same": "it is that person", "different": "it is someone else, who does not get the iD"},
    "deleted": {"keep": "it stays deleted", "restore": "propose it again", "merged": "it was merged into another"},
}
Verdicts = list[tuple[Any, ...]]  # (change, about, JSON array of lines)


def pick_by_filter(db: Tables, chosen: Filter, *, weak: bool = True) -> None:
    """Adds to `picked` the pending lines that fit. A source or a field picks just its own lines of a change."""
    tests = {
        "[source]": chosen.sources,
        "[c.kind]": chosen.kinds,
        "[type]": chosen.types,
        "[unit, field]": chosen.fields,
    }
    fits = "".join(
        f" and list_has_any({have}, [{', '.join(map(quoted, want))}])" for have, want in tests.items() if want
    )
    db.run(f"""
        insert into picked
        select line from lines l join standing using (line) join changes c using (change)
        where status = 'pending' and ({weak} or not (c.weak and type = 'new')) {fits}""")


def pick_by_id(db: Tables, ids: Sequence[str], verdict: str) -> None:
    """Adds to `picked` the lines of changes (c1a2b3c4d5e) or single lines (c1a2b3c4d5e.2).

    Approving a change leaves out the lines that were rejected one by one, unless there is nothing else to approve.
    """
    db.load("asked_for", "id varchar", [(given.strip().lower(),) for given in ids])
    db.make("numbered", f"{numbered_lines()} where change in (select split_part(id, '.', 1) from asked_for)")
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
        select line from numbered where status <> 'applied' and change || '.' || n in (from asked_for)
        union
        select line from (from numbered where status <> 'applied' and change in (from asked_for))
        qualify $verdict <> 'approved'
            or status <> 'rejected'
            or not bool_or(status in ('pending', 'approved')) over (partition by change)""",
        verdict=verdict,
    )


def numbered_lines() -> str:
    return """
        select *, row_number() over (partition by change order by turn, after, before, line) as n
        from lines join standing using (line)"""


def pick_what_is_mentioned(db: Tables) -> None:
    """Approving a work approves the journal that is made only for it."""
    while db.value("""
            insert into picked
            select line from lines
            where line not in (from picked union all select line from decided where verdict <> 'pending')
                and entity in (
                    select entity from lines
                    where weak and unit = 'new' and line in (select needed from needs where line in (from picked)))"""):
        pass


def picked_verdicts(db: Tables) -> Verdicts:
    return db.tuples("""
        select change, any_value(noun || ' ' || name), to_json(list(distinct line))::varchar
        from lines semi join picked using (line) join changes using (change) group by change""")


def store_verdicts(
    connection: sqlite3.Connection, verdicts: Verdicts, verdict: str, who: str, note: str | None
) -> None:
    rest = (verdict, who, now(), note)
    connection.executemany(
        "insert into verdicts (change, about, lines, verdict, who, at, note) values (?, ?, ?, ?, ?, ?, ?)",
        (row + rest for row in verdicts),
    )


def approve_by_rule(db: Tables, rules: Sequence[AutoApproval]) -> Verdicts:
    """Approves in tonight's tables what the site's rules allow, and returns the verdicts to store."""
    if not rules:
        return []
    db.load("picked", "line bigint")
    for rule in rules:
        pick_by_filter(db, Filter(rule.sources, rule.kinds, rule.types or ("new", "update", "leave", "remove")))
    db.run("delete from picked where line in (select line from decided)")
    pick_what_is_mentioned(db)
    db.run(
        """
        insert into decided select line, 'approved', 'auto_approve', $at, entity, owner, unit, removes
        from lines semi join picked using (line)""",
        at=now(),
    )
    find_standing(db)
    return picked_verdicts(db)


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
