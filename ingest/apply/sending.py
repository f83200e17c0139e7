"""Writes a run's changes to a store: check, journal, send, verify."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ingest.apply.reading_back import Triple, Watch, how_many_held, parsed, watched_now
from ingest.production.base import Declined, Store, Unreachable, patiently, pauses
from ingest.progress import Progress
from ingest.state.runs import Run, Runs
from ingest.tables import Tables

GIVE_UP_AFTER = 5  # changes refused in a row: then the fault is production's, not theirs


@dataclass(frozen=True)
class Change:
    id: str
    retract: list[str]
    add: list[str]
    size: int  # in bytes, once form-encoded
    watches: list[Watch]
    needs: list[str]


def changes_of(db: Tables, tables: dict[str, str], only: str = "true") -> Iterator[Change]:
    """In the order in which they are to be sent. `tables` gives SQL for each of a run's tables."""
    for row in db.stream(f"""
            select change, coalesce(retract, []) as retract, coalesce(add, []) as add, coalesce(size, 0) as size,
                coalesce(watches, []) as watches, coalesce(needs, []) as needs
            from {tables["steps"]} left join (
                select change, list(text) filter (not adds) as retract, list(text) filter (adds) as add, sum(length(url_encode(text)) + 3) as size
                from (select change, adds, statement(s, p, o) as text from {tables["triples"]}) group by change) using (change)
            left join (select change, list((node, p)) as watches from {tables["watches"]} group by change) using (change)
            left join (select change, list(needed) as needs from {tables["change_needs"]} group by change) using (change)
            where {only} order by level, not urgent, change"""):
        yield Change(row["change"], row["retract"], row["add"], row["size"], row["watches"], row["needs"])


def batches(changes: Iterator[Change], limit: int) -> Iterator[list[Change]]:
    batch: list[Change] = []
    size = 0
    for change in changes:
        if batch and size + change.size > limit:
            yield batch
            batch, size = [], 0
        batch.append(change)
        size += change.size
    if batch:
        yield batch


def requests_for(graph: str, batch: Sequence[Change], limit: int) -> list[str]:
    """One request, unless a single change is over the limit."""
    retract, add = [s for change in batch for s in change.retract], [s for change in batch for s in change.add]
    size = sum(change.size for change in batch)
    if size <= limit:
        return [_request(graph, retract, add)] if retract or add else []
    step = max(1, (len(retract) + len(add)) * limit // (2 * size))
    return [_request(graph, retract[n : n + step], []) for n in range(0, len(retract), step)] + [
        _request(graph, [], add[n : n + step]) for n in range(0, len(add), step)
    ]


def _request(graph: str, retract: list[str], add: list[str]) -> str:
    """One graph in one request is one transaction in VIVO."""
    operations = [
        f"{verb} DATA {{ GRAPH <{graph}> {{\n" + "\n".join(statements) + "\n} }"
        for verb, statements in (("DELETE", retract), ("INSERT", add))
        if statements
    ]
    return " ;\n".join(operations)


@dataclass
class Sender:
    """`expected` is what the night saw under the watches, and `ours` what we have sent since."""

    store: Store
    runs: Runs
    run: Run
    limit: int
    expected: set[Triple]
    ours: set[Triple]
    progress: Progress
    left_out: set[str] = field(default_factory=set)
    refusals: int = 0

    def send_all(self, changes: Iterator[Change], resumed: bool) -> None:
        before = _by_watch(self.expected)
        for batch in batches(changes, self.limit):
            with self.progress.step("applying"):
                moved = self._moved(batch, before)
                if resumed:  # what has landed whole stays, whatever has happened to it since
                    landed = [change for change in moved if self._landed([change])]
                    self.runs.note(self.run, [change.id for change in landed], "written")
                    batch, moved = ([c for c in listed if c not in landed] for listed in (batch, moved))
                self._leave_out(moved, "held", "it was edited in VIVO since the night")
                self._send(batch, patient=True)

    def _moved(self, batch: list[Change], before: dict[Watch, set[Triple]]) -> list[Change]:
        watches = {watch for change in batch for watch in change.watches}
        now = _by_watch(patiently(lambda: watched_now(self.store, watches)))
        moved = {watch for watch in watches if (now.get(watch, set()) ^ before.get(watch, set())) - self.ours}
        return [change for change in batch if moved.intersection(change.watches)]

    def _leave_out(self, changes: list[Change], status: str, reason: str) -> None:
        self.left_out.update(change.id for change in changes)
        if changes:
            self.runs.note(self.run, [change.id for change in changes], status, reason)

    def _send(self, batch: list[Change], patient: bool) -> None:
        """A batch that will not go in is halved until the change at fault stands alone."""
        for change in batch:
            if change.id not in self.left_out and (needed := self.left_out.intersection(change.needs)):
                self._leave_out([change], "held", f"it needs {min(needed)}, which was not written")
        batch = [change for change in batch if change.id not in self.left_out]
        if not batch:
            return
        self.runs.note(self.run, [change.id for change in batch], "sending")
        problem = self._deliver(batch, patient or len(batch) == 1)
        if problem is None:
            self.runs.note(self.run, [change.id for change in batch], "written")
            self.refusals = 0
            if self.expected:
                self.ours |= parsed(
                    "\n".join(s for change in batch if change.watches for s in change.add + change.retract).encode()
                )
        elif len(batch) > 1:
            self._send(batch[: len(batch) // 2], patient=False)
            self._send(batch[len(batch) // 2 :], patient=False)
        else:
            self._give_up(batch[0], problem)

    def _deliver(self, batch: list[Change], patient: bool) -> str | None:
        """Sends until production shows the batch. Sending twice does no harm. Returns the problem, if it never does."""
        problem: Exception | None = None
        for _ in pauses() if patient else [None]:
            try:
                for request in requests_for(self.store.graph, batch, self.limit):
                    self.store.update(request)
                problem = None
            except (Unreachable, Declined) as error:
                problem = error
            if self._landed(batch):
                return None
            if isinstance(problem, Declined) and problem.final:
                break
        if isinstance(problem, Unreachable) and patient:
            raise problem
        return str(problem or "production said that it had accepted the change, but does not show it")

    def _landed(self, batch: list[Change]) -> bool:
        add, retract = [s for change in batch for s in change.add], [s for change in batch for s in change.retract]
        return patiently(lambda: how_many_held(self.store, retract) == 0 and how_many_held(self.store, add) >= len(add))

    def _give_up(self, change: Change, problem: str) -> None:
        """Takes back any half that did land. If even that fails, the change stays `sending` for the next `apply`."""
        reverse = [Change(change.id, change.add, change.retract, change.size, [], [])]
        if not self._landed(reverse) and self._deliver(reverse, patient=True):
            raise Unreachable(f"{change.id} is half written: {problem}")
        self._leave_out([change], "refused", problem)
        self.refusals += 1
        if self.refusals >= GIVE_UP_AFTER:
            raise Unreachable(f"production has refused {self.refusals} changes in a row: {problem}")


def _by_watch(triples: set[Triple]) -> dict[Watch, set[Triple]]:
    found: dict[Watch, set[Triple]] = {}
    for triple in triples:
        s, p, o = (term[1:-1] for term in triple)
        for watch in ((s, p), (s, ""), (o, "")):
            found.setdefault(watch, set()).add(triple)
    return found


def triples_of(db: Tables, query: str) -> set[Triple]:
    return parsed("\n".join(db.column(f"select statement(s, p, o) from ({query})")).encode())
