"""Reads back `changes.csv` and `questions.csv` once a curator has filled them in."""

from pathlib import Path

from ingest.errors import UsageError
from ingest.review.session import Answer, ReviewSession
from ingest.sources.formats.table import read_table
from ingest.sources.table_rows import Columns

DECISIONS = {
    "approved": ("approve", "approved", "yes", "y", "ok", "accept"),
    "rejected": ("reject", "rejected", "no", "n"),
}


def take_sheet(session: ReviewSession, path: Path, who: str) -> int:
    """Stores every filled-in row, or none if one is wrong. Returns how many."""
    db = session.db
    layout = read_table(db, path, "sheet_rows", expected=("id", "decision", "answer", "note"))
    if layout.broken:
        raise UsageError(f"{path} row {layout.broken[0][0]}: {layout.broken[0][1]}. Nothing was decided.")
    columns = Columns(path.name, layout.headers)
    entries = "answer" if columns.has("answer") else "decision"
    names = ["id", entries, "note"] if columns.has("note") else ["id", entries]
    cells = ", ".join(f"tidy(c{columns.find(name)[1:]})" for name in names)
    rows = [
        (row[0] or "", row[1], row[2])
        for row in db.tuples(f"select {cells}, null from sheet_rows order by line")
        if row[1]
    ]
    if entries == "answer":
        split = [(question, *entry.partition(" ")[::2], note) for question, entry, note in rows]
        session.answer(
            [Answer(question, answer, target or None, note) for question, answer, target, note in split], who
        )
        return len(rows)
    decided: dict[tuple[str, str | None], list[str]] = {}
    for change, entry, note in rows:
        decided.setdefault((_decision(change, entry), note), []).append(change)
    session.check_ids([change for change, _, _ in rows])
    for (verdict, note), changes in sorted(decided.items(), key=lambda item: item[0][0]):
        session.judge(verdict, changes, None, who, note)
    return len(rows)


def _decision(change: str, entry: str) -> str:
    for verdict, words in DECISIONS.items():
        if entry.lower() in words:
            return verdict
    raise UsageError(f'{change}: "{entry}" is not a decision. Write approve or reject. Nothing was decided.')
