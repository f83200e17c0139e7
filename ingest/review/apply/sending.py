"""Writes a run's changes to a store: check, journal, send, verify."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote_plus

from ingest.pipeline.progress import Progress
from ingest.pipeline.tables import Tables, quoted
from ingest.production.base import Declined, Store, Unreachable, may_pass, repeated
from ingest.production.http import Denied
from ingest.production.sparql import UNSPELLABLE, packed
from ingest.review.apply.reading_back import Precondition, Reader, Triple, parsed
from ingest.state.runs import Run, Runs
from ingest.terms import TYPE

GIVE_UP_AFTER = 5  # changes that fail in a row for no stated fault: then the fault is production's, not theirs
SUPPRESSED = "it writes of someone who has been suppressed since"
ENVELOPE = 600  # bytes of a request that are left for the verbs, the graph and the credentials


@dataclass(frozen=True)
class Change:
    id: str
    retract: list[str]
    add: list[str]
    size: int  # in bytes, once form-encoded
    preconditions: list[Precondition]
    in_preconditions: list[str]  # its statements that fall under any precondition of the run
    needs: list[str]
    unspellable: str | None  # a blank node or broken IRI of production's, which no request can name


def changes_of(db: Tables, tables: dict[str, str], only: str = "true") -> Iterator[Change]:
    """In the order in which they are to be sent. `tables` gives SQL for each of a run's tables."""
    preconditions, broken = tables["preconditions"], quoted(UNSPELLABLE)
    for row in db.stream(f"""
            with whole as (select node from {preconditions} where p = ''),
            statements as (
                select change, adds, statement(s, p, o) as text,
                    (s, p) in (select (node, p) from {preconditions})
                        or s in (from whole) or o in (from whole) as in_preconditions,
                    case when regexp_matches(s, {broken}) then s when regexp_matches(p, {broken}) then p
                        when regexp_matches(if(is_literal(o), literal_suffix(o)[4:-2], o), {broken}) then o
                    end as unspellable
                from {tables["triples"]}),
            texts as (
                select change, list_sort(list(text) filter (not adds)) as retract,
                    list_sort(list(text) filter (adds)) as add,
                    list(text) filter (in_preconditions) as in_preconditions, sum(length(url_encode(text)) + 3) as size,
                    min(unspellable) as unspellable
                from statements group by change),
            preconditions as (
                select change, list((node, p)) as preconditions,
                    min(node) filter (regexp_matches(node, {broken})) as broken
                from {preconditions} group by change),
            needs as (select change, list(needed) as needs from {tables["change_needs"]} group by change)
            select change as id, coalesce(retract, []) as retract, coalesce(add, []) as add, coalesce(size, 0) as size,
                coalesce(preconditions, []) as preconditions, coalesce(in_preconditions, []) as in_preconditions,
                coalesce(needs, []) as needs, coalesce(unspellable, broken) as unspellable
            from {tables["steps"]} left join texts using (change) left join preconditions using (change)
            left join needs using (change)
            where {only} order by level, not urgent, change"""):
        yield Change(**row)


def batches(changes: Iterable[Change], limit: int) -> Iterator[list[Change]]:
    return packed(changes, lambda change: change.size, limit - ENVELOPE)


def requests_for(graph: str, batch: Sequence[Change], limit: int) -> list[str]:
    """One request, unless a single change is over the limit."""
    batch = [change for change in batch if not change.unspellable]
    retract, add = _statements(batch)
    if sum(change.size for change in batch) <= limit - ENVELOPE:
        return [_request(graph, retract, add)] if retract or add else []
    marked = [*((False, text) for text in retract), *((True, text) for text in add)]
    return [
        _request(graph, [text for adds, text in part if not adds], [text for adds, text in part if adds])
        for part in packed(marked, lambda item: len(quote_plus(item[1])) + 3, limit - ENVELOPE)
    ]


def _statements(batch: Sequence[Change]) -> tuple[list[str], list[str]]:
    return [text for change in batch for text in change.retract], [text for change in batch for text in change.add]


def _request(graph: str, retract: list[str], add: list[str]) -> str:
    """One graph in one request is one transaction in VIVO."""
    operations = [
        f"{verb} DATA {{ GRAPH <{graph}> {{\n" + "\n".join(statements) + "\n} }"
        for verb, statements in (("DELETE", retract), ("INSERT", add))
        if statements
    ]
    return " ;\n".join(operations)


class Sender:
    """`expected` is what the night saw under the preconditions, and `ours` what we have sent since."""

    def __init__(
        self,
        store: Store,
        runs: Runs,
        run: Run,
        limit: int,
        expected: set[Triple],
        ours: set[Triple],
        progress: Progress,
    ) -> None:
        self.store, self.runs, self.run, self.limit, self.progress = store, runs, run, limit, progress
        self.reader, self.before, self.ours = Reader(store, limit), _by_precondition(expected), ours
        self.left_out: set[str] = set()
        self.failures = 0

    def send(self, batch: list[Change], resumed: bool, forbidden: set[str]) -> None:
        """A change that is `forbidden` is not finished: unless it has landed whole, it is taken back."""
        with self.progress.step("applying"):
            for change in (change for change in batch if change.unspellable):
                reason = f"SPARQL cannot name {change.unspellable!r}. Correct it in VIVO, or reject the change"
                self._leave_out([change], "refused", reason)
            if stopped := [change for change in batch if change.id in forbidden - self.left_out]:
                for change in self._without_landed(stopped):
                    self._take_back(change, SUPPRESSED)
                    self._leave_out([change], "held", SUPPRESSED)
            self._send([change for change in batch if change.id not in forbidden], tried=resumed, patient=True)

    def _send(self, batch: list[Change], tried: bool, patient: bool) -> None:
        """A batch that will not go in is halved until the change at fault stands alone."""
        try:
            batch = self._still_wanted(batch, tried)
            if not batch:
                return
            self._note(batch, "sending")
            self.ours |= parsed(text for change in batch for text in change.in_preconditions)
            problem = self._deliver(batch, patient or len(batch) == 1)
            if problem and len(batch) == 1:
                self._take_back(batch[0], problem)
        except Denied:
            raise
        except Declined as unreadable:  # a store that will not look for a term has not stored it either
            self.reader.check()
            problem = unreadable
        if problem is None:
            self._note(batch, "written")
            self.failures = 0
        elif len(batch) > 1:
            self._send(batch[: len(batch) // 2], tried=True, patient=False)
            self._send(batch[len(batch) // 2 :], tried=True, patient=False)
        else:
            self._refuse(batch[0], problem)

    def _still_wanted(self, batch: list[Change], tried: bool) -> list[Change]:
        """Without the changes that have landed already, whose facts have moved, or that need one that was left out."""
        batch = [change for change in batch if change.id not in self.left_out]
        if tried:
            batch = self._without_landed(batch)
        moved = self._moved({precondition for change in batch for precondition in change.preconditions})
        edited = [change for change in batch if moved.intersection(change.preconditions)]
        for change in edited if tried else ():
            self._take_back(_apart_from(change, moved), "it was edited in VIVO meanwhile")
        self._leave_out(edited, "held", "it was edited in VIVO since the night")
        if not tried:
            self._hold_out_of_reach([change for change in batch if change.id not in self.left_out])
        for change in batch:
            if change.id not in self.left_out and (needed := self.left_out.intersection(change.needs)):
                if tried:
                    self._take_back(change, f"it needs {min(needed)}")
                self._leave_out([change], "held", f"it needs {min(needed)}, which was not written")
        return [change for change in batch if change.id not in self.left_out]

    def _without_landed(self, batch: list[Change]) -> list[Change]:
        """A request's adds land together. If most are there, the rest were edited since, and must not come back."""
        retract, add = _statements(batch)
        held = self.reader.held({*retract, *add})

        def landed(change: Change) -> bool:
            missing = sum(text not in held for text in change.add)
            edited = 2 * missing < len(change.add) and change.size <= self.limit - ENVELOPE
            return held.isdisjoint(change.retract) and (not missing or edited)

        self._note([change for change in batch if landed(change)], "written")
        return [change for change in batch if not landed(change)]

    def _hold_out_of_reach(self, batch: list[Change]) -> None:
        """Deleting what the graph lacks succeeds and verifies, even where the value then stays on show."""
        retract = {text for change in batch for text in change.retract}
        missing = retract - self.reader.held(retract)
        showing = self.reader.under({(s[1:-1], p[1:-1]) for s, p, _ in parsed(missing)})
        stranded = [change for change in batch if parsed(missing.intersection(change.retract)) & showing]
        self._leave_out(stranded, "held", "what it retracts is out of reach: in another graph, or spelled otherwise")

    def _moved(self, preconditions: set[Precondition]) -> set[Precondition]:
        now = _by_precondition(self.reader.under(preconditions))
        return {
            precondition
            for precondition in preconditions
            if (now.get(precondition, set()) ^ self.before.get(precondition, set())) - self.ours
        }

    def _deliver(self, batch: list[Change], patient: bool) -> Unreachable | Declined | None:
        """Sends until production shows the batch. Sending twice does no harm. Returns the problem, if it never does."""

        def attempt() -> Unreachable | Declined | None:
            problem = self._post(batch)
            return None if self._shows(batch) else problem

        problem = repeated(attempt, as_long_as=may_pass) if patient else attempt()
        if isinstance(problem, Unreachable) and patient:
            raise problem
        return problem

    def _post(self, batch: list[Change]) -> Unreachable | Declined:
        """Returns what to report should production not show the batch."""
        try:
            for request in requests_for(self.store.graph, batch, self.limit):
                self.store.update(request)
        except Denied:
            raise
        except (Unreachable, Declined) as error:
            return error
        return Declined("production said that it had accepted the change, but does not show it", final=False)

    def _shows(self, batch: list[Change]) -> bool:
        retract, add = _statements(batch)
        return self.reader.held({*retract, *add}) == set(add)

    def _take_back(self, change: Change, why: object) -> None:
        """Undoes any half that did land. If even that fails, the change stays `sending` for the next `apply`."""
        reverse = [replace(change, retract=change.add, add=change.retract)]
        if not self._shows(reverse) and self._deliver(reverse, patient=True):
            raise Unreachable(f"{change.id} is half written: {why}")

    def _refuse(self, change: Change, problem: Unreachable | Declined) -> None:
        """Changes known to be bad do not count as failures, or a few of them would bar the way for good."""
        known = self.runs.database.value("select 1 from journal where change = ? and status = 'refused'", change.id)
        self._leave_out([change], "refused", str(problem))
        self.failures += not (known or (isinstance(problem, Declined) and problem.final))
        if self.failures >= GIVE_UP_AFTER:
            raise Unreachable(f"production has refused {self.failures} changes in a row: {problem}")

    def _leave_out(self, changes: list[Change], status: str, reason: str) -> None:
        self.left_out.update(change.id for change in changes)
        self._note(changes, status, reason)

    def _note(self, changes: list[Change], status: str, reason: str | None = None) -> None:
        if changes:
            self.runs.note(self.run, [change.id for change in changes], status, reason)


def _apart_from(change: Change, moved: set[Precondition]) -> Change:
    """The change's retractions that no edit has overtaken: none, if one of its entities was deleted or retyped."""
    if any(predicate == TYPE for _, predicate in moved.intersection(change.preconditions)):
        return replace(change, retract=[], add=[])
    return replace(
        change, retract=[s for s in change.retract if moved.isdisjoint(_by_precondition(parsed([s])))], add=[]
    )


def _by_precondition(triples: set[Triple]) -> dict[Precondition, set[Triple]]:
    found: dict[Precondition, set[Triple]] = {}
    for triple in triples:
        s, p, o = (term[1:-1] for term in triple)
        for precondition in ((s, p), (s, ""), (o, "")):
            found.setdefault(precondition, set()).add(triple)
    return found


def triples_of(db: Tables, query: str) -> set[Triple]:
    return parsed(db.column(f"select statement(s, p, o) from ({query})"))
