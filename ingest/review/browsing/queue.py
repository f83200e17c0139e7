"""The changes that a curator's filter shows, in order and in groups."""

from dataclasses import asdict, dataclass
from typing import Any

from ingest.pipeline.tables import Row, Tables
from ingest.review.browsing.cache import Cache
from ingest.review.browsing.entities import HAS_WORDS

PAGE = 25
PROPOSALS_SHOWN = 8
GROUPS_SHOWN = 6
# For each field of a Selection, its condition on `queue`.
CONDITIONS = {
    "status": "place in (select place from queue_statuses where status = $status)",
    "q": HAS_WORDS,
    "source": "list_contains(sources, $source)",
    "kind": "kind = $kind",
    "type": "type = $type",
    "unit": "iri in (select entity from unit_members where unit = $unit)",
    "group": "place in (select place from proposal_patterns where pattern = try_cast($group as bigint))",
}


@dataclass(frozen=True)
class Selection:
    """The changes that fit every field. An empty field fits all."""

    status: str = "pending"
    q: str = ""  # words to search for
    source: str = ""
    kind: str = ""
    type: str = ""
    unit: str = ""  # an organization's IRI
    group: str = ""  # a pattern, from `Queue.groups`

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}


class Queue:
    """Keeps its changes in the table `selected`, so a session has one queue at a time."""

    def __init__(self, db: Tables, cache: Cache, selection: Selection) -> None:
        self._db, self.selection = db, selection
        cache.get("queue statuses", self._make_status_tables)
        conditions = " and ".join(CONDITIONS[name] for name in selection.given())
        db.make("selected", f"select place, risky from queue where {conditions}", **selection.given())

    def _make_status_tables(self) -> None:
        self._db.make("queue_statuses", "select place, status from change_states join queue using (change)")
        self._db.make(
            "pending_patterns",
            """
            select distinct place, pattern from proposal_patterns join review_status using (proposal)
            where status = 'pending'""",
        )

    def size(self) -> Row:
        """How many `changes` are selected, and how many of them are `risky`."""
        return self._db.rows("select count(*) as changes, count(*) filter (risky) as risky from selected")[0]

    def page(self, number: int) -> list[Row]:
        """Pages count from 1. Each change has its first proposals as `lines`, and the number of others as `more`."""
        places = self._db.column(f"select place from selected order by place limit {PAGE} offset {(number - 1) * PAGE}")
        changes = self._db.rows(
            "from queue join queue_statuses using (place) where place in (select unnest($places)) order by place",
            places=places,
        )
        proposals = self._db.rows(
            """
            select change, field, before, after, source, status, who
            from proposals
            join review_status using (proposal)
            left join (select proposal, who from decided) using (proposal)
            where change in (select unnest($ids::varchar[]))
            order by turn, after, before, proposal""",
            ids=[change["change"] for change in changes],
        )
        for change in changes:
            own = [proposal for proposal in proposals if proposal["change"] == change["change"]]
            change |= {"lines": own[:PROPOSALS_SHOWN], "more": len(own[PROPOSALS_SHOWN:])}
        return changes

    def groups(self) -> list[Row]:
        """The commonest patterns among the selected pending changes, or only the selected group's."""
        return self._db.rows(
            f"""
            with sizes as (
                select pattern, count(*) as changes
                from pending_patterns semi join selected using (place)
                where $group in ('', pattern::varchar)
                group by pattern having count(*) > 1 or $group <> '')
            from sizes join patterns using (pattern) order by changes desc, pattern limit {GROUPS_SHOWN}""",
            group=self.selection.group,
        )

    def choices(self) -> dict[str, list[tuple[Any, ...]]]:
        """The (value, name) pairs that each filter offers."""
        query = "select value, name from filter_choices where filter = $name order by name, value"
        return {name: self._db.tuples(query, name=name) for name in ("source", "kind", "type", "unit")}

    def change_ids(self) -> list[str]:
        return self._db.column("select change from queue semi join selected using (place)")

    def keep_selected(self, table: str) -> None:
        """Narrows a table of proposals to those of the selected changes, and in a group to those with its pattern."""
        self._db.make(
            "selected_proposals",
            """
            select proposal from proposal_patterns semi join selected using (place)
            where $group in ('', pattern::varchar)""",
            group=self.selection.group,
        )
        self._db.make(table, f"from {table} semi join selected_proposals using (proposal)")
