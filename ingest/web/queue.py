"""The changes that a curator's filter shows, in order and in groups."""

from dataclasses import asdict, dataclass
from typing import Any

from ingest.tables import Row
from ingest.web.loaded_desk import LoadedDesk

PAGE = 25
LINES_SHOWN = 8
GROUPS_SHOWN = 6
HAS_WORDS = "list_bool_and([contains(words, word) for word in string_split(fold($q), ' ')])"
TESTS = {
    "status": "place in (select place from statuses where status = $status)",
    "q": HAS_WORDS,
    "source": "list_contains(sources, $source)",
    "kind": "kind = $kind",
    "type": "type = $type",
    "unit": "iri in (select entity from belongs where org = $unit)",
    "group": "place in (select place from patterns where pattern = try_cast($group as bigint))",
}


@dataclass(frozen=True)
class Selection:
    status: str = "pending"
    q: str = ""
    source: str = ""
    kind: str = ""
    type: str = ""
    unit: str = ""
    group: str = ""

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}


class Queue:
    def __init__(self, desk: LoadedDesk, selection: Selection) -> None:
        self.desk, self.db, self.selection = desk, desk.db, selection
        desk.remembered("statuses", self._find_statuses)
        tests = " and ".join(TESTS[name] for name in selection.given())
        self.db.make("selected", f"select place, risky from queue where {tests}", **selection.given())

    def _find_statuses(self) -> None:
        self.db.make("statuses", "select place, status from change_states join queue using (change)")
        self.db.make(
            "open_patterns",
            "select distinct place, pattern from patterns join standing using (line) where status = 'pending'",
        )

    def size(self) -> Row:
        return self.db.rows("select count(*) as changes, count(*) filter (risky) as risky from selected")[0]

    def page(self, number: int) -> list[Row]:
        places = self.db.column(f"select place from selected order by place limit {PAGE} offset {(number - 1) * PAGE}")
        changes = self.db.rows(
            "from queue join statuses using (place) where place in (select unnest($places)) order by place",
            places=places,
        )
        lines = self.db.rows(
            """
            select change, field, before, after, source, status, who from lines join standing using (line)
            left join (select line, who from decided) using (line)
            where change in (select unnest($ids::varchar[])) order by turn, after, before, line""",
            ids=[change["change"] for change in changes],
        )
        for change in changes:
            own = [line for line in lines if line["change"] == change["change"]]
            change |= {"lines": own[:LINES_SHOWN], "more": len(own[LINES_SHOWN:])}
        return changes

    def groups(self) -> list[Row]:
        """The largest patterns among the pending changes shown. A chosen group is the only one."""
        return self.db.rows(
            f"""
            select * from (
                select pattern, count(*) as changes from open_patterns semi join selected using (place)
                where $group in ('', pattern::varchar) group by pattern having count(*) > 1 or $group <> '')
            join pattern_words using (pattern) order by changes desc, pattern limit {GROUPS_SHOWN}""",
            group=self.selection.group,
        )

    def choices(self) -> dict[str, list[tuple[Any, ...]]]:
        """The (value, name) pairs that each filter offers."""
        query = "select value, name from filter_choices where filter = $name order by name, value"
        return {name: self.db.tuples(query, name=name) for name in ("source", "kind", "type", "unit")}

    def judge(self, verdict: str, who: str, note: str | None) -> int:
        """Decides all that is selected. In a group, it decides only the lines that have the pattern."""
        if self.selection.status != "pending":
            changes = self.db.column("select change from queue semi join selected using (place)")
            return self.desk.judge(verdict, changes, None, who, note)
        self.db.make(
            "selected_lines",
            "select line from patterns semi join selected using (place) where $group in ('', pattern::varchar)",
            group=self.selection.group,
        )
        return self.desk.judge_among("selected_lines", verdict, who, note)
