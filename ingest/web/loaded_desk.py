"""A desk that stays open for a whole night, with the tables that pages look things up in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ingest.folders import Folders
from ingest.review import verdicts
from ingest.review.desk import Desk
from ingest.review.filter import Filter
from ingest.review.mirrored import attach_production
from ingest.tables import Row, Tables

T = TypeVar("T")

IN_MEMORY = ("lines", "changes", "edits", "needs", "questions", "facts", "term_names", "ancestry")


class LoadedDesk(Desk):
    def __init__(self, folders: Folders, db: Tables) -> None:
        self.site = folders.site()
        self._remembered: dict[str, Any] = {}
        self.kept: dict[str, Any] = {}  # results that hold for the whole night
        super().__init__(folders, db)
        attach_production(self)
        self.night.attach(db, ("links", "records", "cells"))
        db.materialize(*IN_MEMORY)
        db.run("create or replace view last_lines as from lines")
        db.run((Path(__file__).parent / "lookups.sql").read_text(encoding="utf-8"))

    def refresh(self) -> None:
        super().refresh()
        self._remembered.clear()

    def remembered(self, name: str, find: Callable[[], T]) -> T:
        """A result that holds until the next verdict, answer or run."""
        if name not in self._remembered:
            self._remembered[name] = find()
        found: T = self._remembered[name]
        return found

    def tallies(self) -> dict[str, int]:
        """How many changes have each status, and how many `questions` are open."""
        query = """
            select status, count(*) from change_states group by status
            union all select 'questions', count(*) from question_states where answer is null"""
        none = dict.fromkeys(("pending", "approved", "rejected", "blocked", "applied"), 0)
        return self.remembered("tallies", lambda: none | dict(self.db.tuples(query)))

    def counts(self) -> dict[str, Any]:
        """Triples are not counted: no page shows their number, and it is most of the work."""
        count = super().counts
        with self._only_triples("limit 0"):
            return self.remembered("counts", count)

    def change_without_triples(self, change: str) -> Row:
        with self._only_triples("limit 0"):
            return self.change(change)

    def change_with_triples(self, change: str) -> Row:
        """Whether a triple comes or goes depends only on the lines that have it."""
        triples = self.night.table("line_triples")
        self.db.make(
            "own_triples", f"from {triples} where line in (select line from lines where change = $id)", id=change
        )
        with self._only_triples("where s in (select s from own_triples)"):
            return self.change(change)

    @contextmanager
    def _only_triples(self, clause: str) -> Iterator[None]:
        self.db.run(f"create or replace view line_triples as from {self.night.table('line_triples')} {clause}")
        try:
            yield
        finally:
            self.night.attach(self.db, ["line_triples"])

    def judge_among(self, lines: str, verdict: str, who: str, note: str | None) -> int:
        """Like `judge` with a filter that fits all, but only for the lines in a table."""
        self.db.load("picked", "line bigint")
        verdicts.pick_by_filter(self.db, Filter(), weak=verdict == "approved")
        self.db.make("picked", f"from picked semi join {lines} using (line)")
        return self._store(verdict, who, note)
