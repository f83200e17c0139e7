"""A review session that stays open until the next night, with its tables in memory and indexed for searching."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from ingest.pipeline.tables import Row, Tables
from ingest.review import verdicts
from ingest.review.browsing.cache import Cache
from ingest.review.browsing.entities import Entities
from ingest.review.browsing.evidence import Evidence
from ingest.review.browsing.history import History
from ingest.review.browsing.overview import Overview
from ingest.review.browsing.queue import Queue, Selection
from ingest.review.browsing.reconciler import Reconciler
from ingest.review.filter import Filter
from ingest.review.mirrored import attach_production
from ingest.review.session import ReviewSession
from ingest.review.why import explain
from ingest.site.folders import Folders

IN_MEMORY = ("proposals", "changes", "edits", "needs", "questions", "facts", "term_names", "ancestry")
# These depend on the night alone, so they run once. Each may read the tables of those before it.
SQL_FILES = ("directory.sql", "units.sql", "queue.sql", "patterns.sql")


class BrowsingSession(ReviewSession):
    """For one thread at a time. `SharedSession` sees to that, and to calling `refresh`."""

    def __init__(self, folders: Folders, db: Tables) -> None:
        self.site = folders.site()
        self.night_cache = Cache()  # lasts as long as the session
        self._cache = Cache()  # lasts until the next verdict, answer or run
        super().__init__(folders, db)
        self._load_tables()
        self.entities = Entities(db)
        self.evidence = Evidence(db)
        self.history = History(db, folders, self.night, self._cache)
        self.overview = Overview(db, self._cache)
        self.reconciler = Reconciler(db, self.site.models, self._cache)

    def _load_tables(self) -> None:
        attach_production(self)
        self.night.attach(self.db, ("links", "records", "cells"))
        self.db.materialize(*IN_MEMORY)
        self.db.run("create or replace view last_proposals as from proposals")  # the copy in memory is quicker
        for name in SQL_FILES:
            self.db.run((Path(__file__).parent / name).read_text(encoding="utf-8"))

    def refresh(self) -> None:
        super().refresh()
        self._cache.clear()

    def counts(self, *, with_triples: bool = False) -> dict[str, Any]:
        """No page shows the number of triples, and counting them is most of the work."""
        count = partial(super().counts, with_triples=with_triples)
        return count() if with_triples else self._cache.get("counts", count)

    def queue(self, selection: Selection) -> Queue:
        """It is valid until the next call."""
        return Queue(self.db, self._cache, selection)

    def change_without_triples(self, change: str) -> Row:
        with self._only_triples("limit 0"):
            return self.change(change)

    def change_with_triples(self, change: str) -> Row:
        """Reads only the triples of the subjects that the change touches, since no others bear on its own."""
        triples = self.night.table("proposal_triples")
        self.db.make(
            "own_triples",
            f"from {triples} where proposal in (select proposal from proposals where change = $id)",
            id=change,
        )
        with self._only_triples("where s in (select s from own_triples)"):
            return self.change(change)

    @contextmanager
    def _only_triples(self, clause: str) -> Iterator[None]:
        """Narrows `proposal_triples`, the night's largest table, for the length of the block."""
        self.db.run(f"create or replace view proposal_triples as from {self.night.table('proposal_triples')} {clause}")
        try:
            yield
        finally:
            self.night.attach(self.db, ["proposal_triples"])

    def judge_selection(self, selection: Selection, verdict: str, who: str, note: str | None) -> int:
        """Gives the verdict to all that is selected, and returns how many changes that is.

        In a group of pending changes, only the proposals that have the group's pattern are decided.
        """
        queue = self.queue(selection)
        if selection.status != "pending":
            return self.judge(verdict, queue.change_ids(), None, who, note)
        self.db.load("picked", "proposal bigint")
        verdicts.pick_by_filter(self.db, Filter(), fill_only=verdict == "approved")
        queue.keep_selected("picked")
        return self._store(verdict, who, note)

    def open_questions(self) -> list[Row]:
        return self._cache.get("open questions", lambda: self.questions(None))

    def answered_questions(self, limit: int) -> list[Row]:
        return self.db.rows(f"from question_states where answer is not null order by name, question limit {limit}")

    def has_question(self, question: str) -> bool:
        """Whether this night asks it. An answer that is taken back may belong to an earlier night."""
        return self.db.has("from questions where question = $id", id=question)

    def provenance(self, iri: str) -> Row:
        """The records behind an entity, and where each of its values came from."""
        return explain(self, iri)
