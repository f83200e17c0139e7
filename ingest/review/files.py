"""The files in `pending/`."""

from pathlib import Path
from typing import Any

from ingest.pipeline.spreadsheets import write_sheet
from ingest.pipeline.tables import Tables, quoted
from ingest.review.summary import write_summary
from ingest.review.verdicts import ANSWERS
from ingest.review.wording import OPEN_CHANGES_IN_WORDS
from ingest.site.folders import Folders, fresh_folder
from ingest.sources.findings import HABIT, SUPPRESSION
from ingest.state.suppressions import OVERTAKEN

WRITTEN = ("add.nt", "retract.nt", "changes.csv", "questions.csv", "problems.csv", "feedback*.csv", "take-over.csv")


class PendingFiles:
    """They are prepared out of sight, and then moved into place."""

    def __init__(self, folders: Folders, writer: str) -> None:
        """One writer of each name works at a time."""
        self.folders, self.staged = folders, folders.pending / f".{writer}"

    def prepare(self, db: Tables, counts: dict[str, Any]) -> None:
        """Needs the tables that `tally` makes."""
        folder = fresh_folder(self.staged)
        write_triples(db, "net", folder)
        write_sheet(
            db,
            folder / "changes.csv",
            f"""
            select change as id, '' as decision, '' as note, c.status, type, kind, name,
                array_to_string(sources, ', ') as source, what, iri
            from change_states c join ({OPEN_CHANGES_IN_WORDS}) using (change)
            order by turn, name, iri""",
        )
        choices = " ".join(
            f"when {quoted(name)} then {quoted(', '.join(answers))}" for name, answers in ANSWERS.items()
        )
        write_sheet(
            db,
            folder / "questions.csv",
            f"""
            select question as id, '' as answer, '' as note, type, kind, source, field, name, text as question,
                array_to_string(
                    list_transform(
                        candidates::json[],
                        lambda c, n: n || '. ' || (c ->> 'name') || ' <' || (c ->> 'iri') || '>'),
                    chr(10)) as candidates,
                case type {choices} end as answers, iri
            from question_states
            where question_states.answer is null
            order by type, source, field, name, id""",
        )
        for name, levels in (("problems", "level <> 'edited'"), ("feedback", "level = 'edited'")):
            write_sheet(
                db,
                folder / f"{name}.csv",
                f"""
                select source, level, problem, field, value,
                    if(problem = '{SUPPRESSION}', null, key) as key,  -- it may be an e-mail address
                    place
                from findings where {levels} and not {HABIT}
                order by all""",
            )
        write_summary(db, counts, folder / "summary.md")

    def switch(self) -> None:
        for path in self.staged.iterdir():
            path.replace(self.folders.pending / path.name)
        self.staged.rmdir()


def withdraw_files(folders: Folders) -> None:
    """Empties `pending/` of all that an overtaken night or a command has written, but for a note."""
    with folders.locked("pending", wait=True):
        if not folders.is_overtaken():
            return
        for pattern in WRITTEN:
            for path in folders.pending.glob(pattern):
                path.unlink()
        if folders.pending.is_dir():
            (folders.pending / "summary.md").write_text(f"# Pending changes\n\n{OVERTAKEN}\n", encoding="utf-8")


def write_triples(db: Tables, table: str, folder: Path) -> None:
    for name, condition in (("add.nt", "adds"), ("retract.nt", "not adds")):
        db.write_lines(f"select statement(s, p, o) as text from {table} where {condition} order by text", folder / name)
