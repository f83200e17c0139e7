"""Counts of the night's changes and questions, as they stand after the verdicts so far."""

from ingest.pipeline.tables import Row, Tables
from ingest.review.browsing.cache import Cache

STATUSES = ("pending", "approved", "rejected", "blocked", "applied")


class Overview:
    def __init__(self, db: Tables, cache: Cache) -> None:
        self._db, self._cache = db, cache

    def tallies(self) -> dict[str, int]:
        """How many changes have each status, and how many `questions` are open."""
        query = """
            select status, count(*) from change_states group by status
            union all
            select 'questions', count(*) from question_states where answer is null"""
        return self._cache.get("tallies", lambda: dict.fromkeys(STATUSES, 0) | dict(self._db.tuples(query)))

    def risky_count(self) -> int:
        """How many pending changes are removals, merges, renames and the like."""
        query = """
            select count(*) from change_states semi join (from queue where risky) using (change)
            where status = 'pending'"""
        return int(self._db.value(query))

    def proposed_by_kind(self) -> list[Row]:
        """How many `changes` there are of each `kind` and `type`."""
        return self._by_kind("change_states")

    def approved_by_kind(self) -> list[Row]:
        """Like `proposed_by_kind`, for the changes with at least one approved proposal."""
        approved = "from proposals join review_status using (proposal) where status = 'approved'"
        return self._by_kind(f"changes semi join ({approved}) using (change)")

    def _by_kind(self, changes: str) -> list[Row]:
        return self._db.rows(
            f"select kind, type, count(*) as changes from {changes} group by all order by min(turn), type"
        )
