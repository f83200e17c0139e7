"""The current night's changes and questions, as a curator sees and decides them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from ingest.catchup.decisions import give_verdicts
from ingest.errors import UsageError, suggestion
from ingest.model.shapes.compile import load_shapes
from ingest.pipeline.runner import Runner, in_place
from ingest.pipeline.steps import alias, step, steps_in
from ingest.pipeline.tables import Row, Tables
from ingest.review import verdicts
from ingest.review.files import PendingFiles
from ingest.review.filter import Filter
from ingest.review.statuses import net_triples
from ingest.review.summary import HEADINGS
from ingest.review.tally import tally
from ingest.review.verdicts import ANSWERS
from ingest.site.folders import Folders
from ingest.state.database import now
from ingest.state.runs import JOURNAL, TAKEN, Run
from ingest.state.suppressions import Overtaken

TABLES = (
    "proposals",
    "changes",
    "edits",
    "proposal_triples",
    "needs",
    "barred",
    "questions",
    "preconditions",
    "precondition_triples",
    "findings",
    "entities",
    "suppressed",
    "suppressed_nodes",
    "suppressed_triples",
)
RETIRE = "update answers set retired = ? where question = ? and retired is null"


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str
    target: str | None = None
    note: str | None = None
    always: bool = False  # for everything with the same identifier too, now and later


class StoredAnswer(NamedTuple):
    question: str
    about: str
    type: str
    subject: str
    answer: str
    target: str | None
    note: str | None


@step(reads="journal", makes={"applied": "proposal bigint"}, only_if="journal")
def find_applied(db: Tables, runs: list[Run]) -> None:
    """The proposals that the night's runs have written."""
    taken = " union ".join(
        f"select proposal from {run.table('edits')} "
        f"semi join (from journal where run = {run.number} and {TAKEN}) using (change)"
        for run in runs
    )
    db.make("applied", f"select distinct proposal from ({taken or 'select null::bigint as proposal limit 0'})")


@contextmanager
def open_session(folders: Folders, *, counts_only: bool = False) -> Iterator["ReviewSession"]:
    """Raises Overtaken if the night may show someone who has been suppressed since. Counts show nobody."""
    if not counts_only and folders.is_overtaken():
        raise Overtaken
    with folders.tables() as db:
        yield ReviewSession(folders, db)


class ReviewSession:
    def __init__(self, folders: Folders, db: Tables) -> None:
        self.folders, self.db, self.night = folders, db, folders.night()
        self.night.attach(db, TABLES)
        self.night.attach(db, ("decided", "proposals"), prefix="last_")
        db.create_views(
            {"withheld_nodes": "select entity as node from suppressed union select node from suppressed_nodes"}
        )
        steps = [
            *steps_in("catchup/verdicts", "review/statuses", "staging"),
            alias("decided", "latest_verdicts"),
            find_applied,
        ]
        self.runner = Runner(db, steps)
        for table in (*TABLES, "last_decided", "last_proposals"):
            self.runner.give(table, in_place("tonight's"))
        self.refresh()

    def refresh(self) -> None:
        """Takes in the verdicts, answers and runs since the night."""
        runner, runs = self.runner, self.folders.runs
        give_verdicts(runner, self.folders.database, self.night.last_verdict)
        runner.give_rows("journal", JOURNAL, runs.journal(since_night=self.night.number))
        runner.give_values(runs=[run for run in runs.all() if run.night == self.night.number])
        runner.need("journal", "applied", "decided", "change_states", "question_states")

    def counts(self, *, with_triples: bool = True) -> dict[str, Any]:
        unfinished = [run.number for run in self.folders.runs.unfinished()]
        report = self.night.report | {"unfinished": unfinished}
        return tally(self.runner, self.night.number, report, with_triples=with_triples)

    def rewrite_files(self) -> None:
        """Brings `pending/` up to date, unless a new night has done so meanwhile, or is about to."""
        with self.folders.locked("pending", wait=True):
            if self.folders.night().number == self.night.number and not self.folders.is_overtaken():
                self.refresh()
                files = PendingFiles(self.folders, "review")
                files.prepare(self.db, self.counts(with_triples=True))
                files.switch()

    def open_triples(self, *, adds: bool) -> bytes:
        """What add.nt or retract.nt holds."""
        self.runner.need("net")
        return b"".join(self.db.text_of(f"select statement(s, p, o) from net where adds = {adds}", 20_000))

    def changes(self, statuses: Sequence[str]) -> list[Row]:
        return self.db.rows(
            """
            select change as id, status, type, kind, name, sources, iri from change_states
            where list_contains($statuses, status) order by turn, name, iri""",
            statuses=list(statuses),
        )

    def questions(self, chosen: Filter | None) -> list[Row]:
        chosen = chosen or Filter()
        rows = self.db.rows("from question_states where answer is null order by type, source, field, name, question")
        tests = {"source": chosen.sources, "kind": chosen.kinds, "type": chosen.types, "field": chosen.fields}
        return [row for row in rows if all(not wanted or row[key] in wanted for key, wanted in tests.items())]

    def question(self, question: str) -> Row:
        for row in self.db.rows("from question_states where question = $id", id=question.strip().lower()):
            return row
        raise UsageError(f"There is no question {question}. A later night may have settled it. Nothing was decided.")

    def rule_of(self, proposal: int | None) -> str | None:
        rule: str | None = self.db.value("select rule from proposals where proposal = $id", id=proposal)
        return rule

    def change(self, change: str) -> Row:
        db = self.db
        found = db.rows("select * exclude (turn, fill_only) from change_states where change = $id", id=change)
        if not found:
            raise UsageError(f"There is no change {change}. `vivo-ingest status --list` shows the current ones.")
        db.make("shown", f"{verdicts.numbered_proposals()} where change = $id", id=change)
        proposals = db.rows("""
            select change || '.' || n as id, field, before, after, source, rule, status, who as decided_by
            from shown left join (select proposal, who from decided) using (proposal)
            order by n""")
        needs = db.rows(
            """
            select distinct c.change as id, name, c.status
            from needs
            join proposals l on l.proposal = needed
            join change_states c using (change)
            where needs.proposal in (select proposal from shown) and change <> $id and c.status <> 'applied'
            order by name""",
            id=change,
        )
        triples = db.tuples(
            f"select adds, statement(s, p, o) from ({net_triples('select proposal from shown')}) order by all"
        )
        add, retract = ([text for adds, text in triples if adds == side] for side in (True, False))
        return found[0] | {"lines": proposals, "needs": needs, "add": add, "retract": retract}

    def judge(self, verdict: str, ids: Sequence[str], chosen: Filter | None, who: str, note: str | None) -> int:
        """Gives the verdict to the changes and proposals named, and to the pending ones that fit the filter."""
        db = self.db
        db.load("picked", "proposal bigint")
        if ids:
            verdicts.pick_by_id(db, ids, verdict)
        if chosen is not None:
            self._check_filter(chosen)
            # A journal that is only mentioned lapses with its works; rejecting it would bar it for later ones.
            verdicts.pick_by_filter(db, chosen, fill_only=verdict == "approved")
        return self._store(verdict, who, note)

    def _check_filter(self, chosen: Filter) -> None:
        """A mistyped name must not pass for "nothing to decide"."""
        shapes = load_shapes(self.folders.root / "ontology")
        fields = [
            name
            for kind in shapes.kinds.values()
            for field in kind.fields.values()
            for name in (field.name, field.group)
        ]
        for given, known in (
            (
                chosen.sources,
                [
                    *self.night.report["sources"],
                    *self.db.column("select distinct source from proposals where source is not null"),
                ],
            ),
            (chosen.kinds, list(shapes.kinds)),
            (chosen.types, list(HEADINGS)),
            (chosen.fields, fields + self.db.column("select distinct field from proposals") if chosen.fields else []),
        ):
            for name in (name for name in given if name not in known):
                raise UsageError(f'Nothing is called "{name}". {suggestion(name, dict.fromkeys(known))}')

    def check_ids(self, ids: Sequence[str]) -> None:
        self.db.load("picked", "proposal bigint")
        verdicts.pick_by_id(self.db, ids, "pending")

    def _store(self, verdict: str, who: str, note: str | None) -> int:
        if verdict == "approved":
            verdicts.pick_what_is_mentioned(self.db)
        rows = self.db.tuples(verdicts.PICKED_VERDICTS)
        with self.folders.database.transaction() as connection:
            verdicts.store_verdicts(connection, rows, verdict, who, note)
        return len(rows)

    def unapproved_needs(self) -> list[Row]:
        """The pending changes that approved ones cannot be applied without."""
        return self.db.rows("""
            select distinct change as id, name
            from proposals join review_status using (proposal) join changes using (change)
            where status = 'pending'
                and proposal in (select needed from needs join review_status using (proposal) where status = 'approved')
            order by name""")

    def answer(self, answers: Sequence[Answer], who: str) -> None:
        """Checks all the answers before it stores any."""
        open_questions = {row["question"]: row for row in self.db.rows("from question_states")}
        stored, conflicts = [], []
        for given in answers:
            question = open_questions.get(given.question.strip().lower()) or self.question(given.question)
            choices, answer = ANSWERS[question["type"]], given.answer.strip().lower()
            if answer not in choices:
                listed = "; ".join(f"{word} ({meaning})" for word, meaning in choices.items())
                raise UsageError(f'{given.question}: "{given.answer}" is not an answer to it. Choose from: {listed}.')
            if question["type"] == "conflict":
                conflicts.append(("approved" if answer == "source" else "rejected", given.note, question["proposal"]))
                continue
            rows = verdicts.answer_rows(self.db, question, answer, given.target, given.always)
            stored += [StoredAnswer._make((question["question"], question["name"], *row, given.note)) for row in rows]
        self.store_answers(stored, who)
        for verdict, note in {conflict[:2] for conflict in conflicts}:
            self.db.load(
                "picked", "proposal bigint", [conflict[2:] for conflict in conflicts if conflict[:2] == (verdict, note)]
            )
            self._store(verdict, who, note)

    def store_answers(self, answers: Sequence[StoredAnswer], who: str) -> None:
        """They replace the earlier answers to their questions."""
        at = now()
        with self.folders.database.transaction() as connection:
            connection.executemany(RETIRE, {(at, answer.question) for answer in answers})
            connection.executemany(
                """
                insert into answers (question, about, type, subject, answer, target, note, who, at)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                [(*answer, who, at) for answer in answers],
            )

    def reopen(self, ids: Sequence[str], who: str, note: str | None) -> None:
        """Takes back verdicts and answers, also on questions that earlier nights asked."""
        changes = []
        for given in ids:
            proposal = self.db.value("select proposal from questions where question = $id", id=given)
            if proposal is not None:
                changes.append(
                    self.db.value("select change from proposals where proposal = $proposal", proposal=proposal)
                )
            elif given in self.db.column("select question from answered_questions"):
                with self.folders.database.transaction() as connection:
                    connection.execute(RETIRE, (now(), given))
            else:
                changes.append(given)
        self.judge("pending", changes, None, who, note)
