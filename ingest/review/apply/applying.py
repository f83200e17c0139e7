"""`apply`: finishes any interrupted run, then writes what is approved."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

from ingest.errors import IngestError
from ingest.pipeline.progress import Progress
from ingest.production import open_production
from ingest.production.base import Declined, Production, Store, Unreachable
from ingest.review.apply.choosing import choose_proposals, plan_run
from ingest.review.apply.sending import Sender, batches, changes_of, requests_for, triples_of
from ingest.review.files import write_triples
from ingest.review.session import ReviewSession, open_session
from ingest.site.folders import Folders, fresh_folder
from ingest.state.runs import JOURNAL, TAKEN, Run
from ingest.words import counted

SENDING_TABLES = ("steps", "triples", "preconditions", "change_needs")


@dataclass
class Applied:
    """`held` and `refused` give the reason for each change that was not written."""

    runs: list[int] = field(default_factory=list)
    written: int = 0
    exported_to: str | None = None
    held: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)


def apply_approved(folders: Folders, who: str, progress: Progress) -> Applied:
    settings = folders.site().config.production
    with (
        folders.locked(),
        open_session(folders) as session,
        closing(open_production(settings, folders.root)) as production,
    ):
        applier = Applier(session, production, settings.batch_bytes, progress)
        try:
            applier.apply(who)
        except (Unreachable, Declined) as error:
            raise IngestError(
                f"Stopped, with {counted(applier.outcome.written, 'change')} written: {error}. "
                "Nothing is lost. To finish, run again: vivo-ingest apply"
            ) from error
        finally:
            if applier.outcome.runs:
                session.rewrite_files()
        return applier.outcome


def dry_run(folders: Folders) -> Iterator[str]:
    """The requests that `apply` would send, if nothing had moved in production."""
    settings = folders.site().config.production
    with open_session(folders) as session:
        plans = [
            (
                {name: run.table(name) for name in SENDING_TABLES},
                f"{_sending(run)} and change not in ({_forbidden(run)})",
            )
            for run in folders.runs.unfinished()
        ]
        choose_proposals(session.db, list(_unsafe(session)))
        plans.append(({name: f"({query})" for name, query in plan_run(session.db).items()}, "true"))
        for tables, only in plans:
            for batch in batches(changes_of(session.db, tables, only), settings.batch_bytes):
                yield from requests_for(settings.graph, batch, settings.batch_bytes)


def _sending(run: Run) -> str:
    return f"change in (select change from journal where run = {run.number} and status = 'sending')"


def _forbidden(run: Run) -> str:
    """A query for the changes of an interrupted run that would write of someone who has been suppressed since."""
    return f"""
        select change from {run.table("triples")}
        where adds and (s in (from withheld_nodes) or o in (from withheld_nodes))"""


def _unsafe(session: ReviewSession) -> dict[str, str]:
    """The approved changes, with the reason, in which a night of release 0.1 has left markup unencoded."""
    if session.night.report.get("encodes_text"):
        return {}
    changes = session.db.column("""
        select distinct change from proposal_triples join proposals using (proposal) join review_status using (proposal)
        where status = 'approved' and adds and is_literal(o) and regexp_matches(lexical(o), '<[A-Za-z/!?]|^ftp:')""")
    return dict.fromkeys(changes, "an earlier release prepared it, and VIVO would take its text for markup")


class Applier:
    def __init__(self, session: ReviewSession, production: Production, limit: int, progress: Progress) -> None:
        self.session, self.db, self.runs = session, session.db, session.folders.runs
        self.production, self.limit, self.progress = production, limit, progress
        self.outcome = Applied()

    def apply(self, who: str) -> None:
        for run in self.runs.unfinished():
            self._send(run, resumed=True)
            self.session.refresh()
        self.outcome.held |= _unsafe(self.session)
        self.outcome.held |= choose_proposals(self.db, [*self.outcome.held, *self.outcome.refused])
        if not self.db.has("from chosen"):
            return
        run = self.runs.start(self.db, plan_run(self.db), self.session.night.number, who)
        if isinstance(self.production, Store):
            self._send(run, resumed=False)
        else:
            self._export(run)

    def _export(self, run: Run) -> None:
        folder = fresh_folder(self.session.folders.root / "approved" / str(run.number))
        write_triples(self.db, run.table("triples"), folder)
        changes = self.db.column("select change from steps")
        self.runs.note(run, changes, "exported")
        self.outcome.runs.append(run.number)
        self.outcome.written, self.outcome.exported_to = len(changes), f"approved/{run.number}"

    def _send(self, run: Run, resumed: bool) -> None:
        if not isinstance(self.production, Store):
            raise IngestError(
                f"Run {run.number} was interrupted, and can be finished only against the store that it began on."
            )
        db = self.db
        db.load("journal", JOURNAL, self.runs.journal(since_night=run.night))
        self.outcome.runs.append(run.number)
        only = _sending(run) if resumed else "true"
        before = db.value(f"select count(*) from journal where run = {run.number} and status = 'written'")
        expected = triples_of(db, f"from {run.table('precondition_triples')}")
        sender = Sender(
            self.production,
            self.runs,
            run,
            self.limit,
            expected,
            triples_of(db, self._sent_since_night(run)),
            self.progress,
        )
        self.progress.expect(
            db.value(
                f"select coalesce(sum(length(s) + length(p) + length(o)), 0) * 1.4 // {self.limit} + 1 "
                f"from {run.table('triples')}"
            )
        )
        forbidden = set(db.column(_forbidden(run))) if resumed else set()
        changes = changes_of(db, {name: run.table(name) for name in SENDING_TABLES}, only)
        try:
            for batch in batches(changes, self.limit):
                if self.session.folders.is_overtaken():
                    raise Unreachable("the suppression list has just changed")
                sender.send(batch, resumed, forbidden)
        finally:
            journal = self.runs.database.tuples("select change, status, reason from journal where run = ?", run.number)
            self.outcome.written += sum(status == "written" for _, status, _ in journal) - before
            for change, status, reason in journal:
                if change in sender.left_out:
                    (self.outcome.held if status == "held" else self.outcome.refused)[change] = reason

    def _sent_since_night(self, run: Run) -> str:
        """A query for our own triples under the run's preconditions: those that are no sign of someone else's edit."""
        sent = " union all ".join(
            f"select s, p, o from {other.table('triples')} "
            f"where change in (select change from journal where run = {other.number} and {TAKEN})"
            for other in self.runs.all()
            if other.night == run.night
        )
        nodes = f"(select node from {run.table('preconditions')})"
        return f"from ({sent}) where s in {nodes} or o in {nodes}"
