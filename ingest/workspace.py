"""The Python interface. The commands are thin layers over it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingest.errors import UsageError
from ingest.pipeline.progress import Progress
from ingest.review.filter import Filter
from ingest.site.folders import Folders
from ingest.state.database import now, user

if TYPE_CHECKING:
    from rdflib import Graph

    from ingest.review.apply.applying import Applied
    from ingest.review.browsing.shared import SharedSession
    from ingest.review.session import ReviewSession
    from ingest.staging.queries import Result

Row = dict[str, Any]


class Workspace:
    """One institution's folder. `who` is the name that goes with verdicts and runs.

    Methods import what they need when called, so that `status` does not wait for DuckDB or Splink.
    """

    def __init__(self, folder: str | Path = ".", *, who: str | None = None, progress: Progress | None = None) -> None:
        self.folders = Folders(Path(folder))
        self.who = who or user()
        self.progress = progress or Progress()

    def check(self) -> list[Row]:
        """Validates the configuration and reaches production and each source, changing nothing."""
        from ingest.night.checking import check

        return check(self.folders)

    def nightly(
        self, *, accept: Sequence[str] = (), restored: bool = False, rematch: bool = False, replay: bool = False
    ) -> Row:
        """Runs a night, and returns the status."""
        from ingest.night.alerts import watched_night
        from ingest.night.nightly import Options, run_night
        from ingest.staging.views import send_night

        revision = self._revision()
        with watched_night(self.folders, self.query):
            with self.folders.locked():
                counts = run_night(self.folders, Options(accept, restored, rematch, replay), self.progress)
            if self.enforce_suppressions(wait=True):  # someone was suppressed while it ran
                counts = self.status()
            send_night(self.folders)
        if self._revision()[1:] == revision[1:]:
            self._remember(counts, [counts["night"], *revision[1:]])
        return counts

    def status(self) -> Row:
        """Counts of changes, questions and triples, and how each source fared."""
        self.folders.night()
        revision, path = self._revision(), self.folders.cache / "status.json"
        if path.exists() and (known := json.loads(path.read_text(encoding="utf-8")))["revision"] == revision:
            return dict(known["counts"])
        from ingest.review.session import open_session

        with open_session(self.folders, counts_only=True) as session:
            return self._remember(session.counts(), revision)

    def changes(self, statuses: Sequence[str] = ("pending", "approved")) -> list[Row]:
        with self._session() as session:
            return session.changes(statuses)

    def pending_graphs(self) -> "tuple[Graph, Graph]":
        """The triples to add and those to retract, as in pending/add.nt and pending/retract.nt."""
        from ingest.rdf.for_rdflib import as_graph

        with self._session() as session:
            return as_graph(session.open_triples(adds=True)), as_graph(session.open_triples(adds=False))

    def questions(self, where: Filter | None = None) -> list[Row]:
        """The open questions."""
        with self._session() as session:
            return [_shown_question(row) for row in session.questions(where)]

    def show(self, identifier: str) -> Row:
        """One change with its lines and triples, or one question with its candidates."""
        with self._session() as session:
            if identifier.lower().startswith("q"):
                question = session.question(identifier)
                return _shown_question(question) | {"rule": session.rule_of(question["proposal"])}
            return session.change(identifier.lower().partition(".")[0])

    def why(self, iri: str) -> Row:
        """The records behind an entity, and where each of its values came from."""
        from ingest.review.mirrored import attach_production
        from ingest.review.why import explain

        with self._session() as session:
            attach_production(session)
            return explain(session, self._iri(iri))

    def approve(self, *ids: str, where: Filter | None = None, note: str | None = None) -> int:
        """Approves changes or single lines by id, and all pending ones that fit `where`. Returns how many changes."""
        with self._session() as session:
            return session.judge("approved", ids, where, self.who, note)

    def unapproved_needs(self) -> list[Row]:
        """The pending changes that approved ones cannot be applied without."""
        with self._session() as session:
            return session.unapproved_needs()

    def reject(self, *ids: str, where: Filter | None = None, note: str | None = None) -> int:
        """A rejected value returns only when it changes."""
        with self._session() as session:
            count = session.judge("rejected", ids, where, self.who, note)
            session.rewrite_files()
            return count

    def decide(
        self, question: str, answer: str, target: str | None = None, *, note: str | None = None, always: bool = False
    ) -> None:
        """Answers a question.

        `target` is a candidate's number or an IRI. `always` covers all with the same identifier.
        """
        self.decide_all([(question, answer, target, note)], always=always)

    def decide_all(self, answers: Sequence[tuple[str, str, str | None, str | None]], *, always: bool = False) -> None:
        """Stores all the (question, answer, target, note) rows, or none."""
        from ingest.review.session import Answer

        with self._session() as session:
            session.answer([Answer(*answer, always) for answer in answers], self.who)
            session.rewrite_files()

    def review_sheet(self, path: str | Path) -> int:
        """Takes the decisions or answers in an edited changes.csv or questions.csv. Returns how many."""
        from ingest.review.sheets import take_sheet

        with self._session() as session:
            count = take_sheet(session, Path(path), self.who)
            session.rewrite_files()
            return count

    def reopen(self, *ids: str, note: str | None = None) -> None:
        """Takes back verdicts and answers."""
        with self._session() as session:
            session.reopen(ids, self.who, note)
            session.rewrite_files()

    def apply(self) -> "Applied":
        """Writes the approved changes, after finishing any interrupted run."""
        from ingest.review.apply.applying import apply_approved

        self.enforce_suppressions()
        return apply_approved(self.folders, self.who, self.progress)

    def requests(self) -> Iterator[str]:
        """The SPARQL updates that `apply` would send."""
        from ingest.review.apply.applying import dry_run

        self.enforce_suppressions()
        return dry_run(self.folders)

    def undo(self, run: int) -> Row:
        """Proposes the reverse of a run, by replaying the last night. Returns the status."""
        self.folders.runs.get(run)
        with self.folders.database.transaction() as connection:
            connection.execute("update runs set undo_asked = ? where run = ?", (now(), run))
        return self.nightly(replay=True)

    def suppress(self, person: str, *, note: str | None = None) -> str | None:
        """Puts a person, named by IRI, ORCID iD or SOURCE:KEY, on the suppression list, with effect at once.

        Returns their name, if known.
        """
        from ingest.review.session import open_session
        from ingest.review.suppressions import suppress, whom

        sources, name = self.folders.site().config.sources, None
        if self.folders.nights.current():
            with open_session(self.folders, counts_only=True) as session:
                name = whom(session, person, sources)
        suppress(self.folders.database, person, sources, self.who, note)
        self.enforce_suppressions(wait=True)
        return name

    def lift_suppression(self, person: str) -> None:
        from ingest.review.suppressions import lift

        lift(self.folders.database, person)
        self.enforce_suppressions(wait=True)

    def enforce_suppressions(self, *, wait: bool = False) -> bool:
        """Replays the last night if the suppression list has changed since, and returns whether it had."""
        if not self.folders.is_overtaken():
            return False
        from ingest.night.suppressing import replay_for_suppressions
        from ingest.staging.views import send_night

        replay_for_suppressions(self.folders, self.progress, wait)
        send_night(self.folders)
        return True

    def duplicates(self, kind: str) -> list[Row]:
        """Pairs of production's entities that seem to be one."""
        from ingest.review.corrections import find_duplicates
        from ingest.review.mirrored import attach_production

        with self._session() as session:
            attach_production(session)
            return find_duplicates(session, kind)

    def merge(self, keep: str, lose: str, *, note: str | None = None) -> None:
        """The next night proposes merging the second entity into the first."""
        from ingest.review.corrections import ask_to_merge

        with self._session() as session:
            ask_to_merge(session, self._iri(keep), self._iri(lose), self.who, note)

    def split(self, iri: str, record: str, *, note: str | None = None) -> None:
        """The next night proposes parting an entity from a record (SOURCE:KEY), or a person from a work (its IRI)."""
        from ingest.review.corrections import ask_to_split

        with self._session() as session:
            ask_to_split(session, self._iri(iri), self._iri(record), self.who, note)

    def train(self, kind: str, *, accept: bool = False) -> Row:
        """Refits a kind's weights to the site's verdicts, and returns the figures before and after."""
        from ingest.night.training import train

        return train(self.folders, kind, accept)

    def export(self, format: str, out: str | Path, *, production: bool = False, with_hidden: bool = False) -> None:
        """Writes staging, or production, as `nt`, `cerif`, or a folder of `csv` or `parquet` tables.

        What people have hidden in VIVO is left out, unless `with_hidden`.
        """
        from ingest.staging.export.exporting import export

        with self._session() as session:
            export(session, format, Path(out), production, with_hidden)

    def take_over(self, source: str, *, confirm: bool = False, note: str | None = None) -> list[Row]:
        """Counts by kind and field the values that a source agrees with but we did not write.

        `confirm` makes them its own.
        """
        from ingest.review.take_over import take_over

        with self._session() as session:
            return take_over(session, source, self.who if confirm else None, note)

    def quality(self) -> Row:
        """The metrics over the nights, and the last night's audit, findings by cause, units and feedback sheets."""
        from ingest.night.quality_overview import overview

        self.enforce_suppressions()
        return overview(self.folders)

    def validate(self, source: str, record: Mapping[str, object]) -> Row:
        """Cleans and checks one record, given by the source's columns, changing nothing."""
        from ingest.quality.corrections import validate

        return validate(self.folders, source, record)

    def override(self, source: str, key: str, field: str, value: str, *, note: str | None = None) -> Row:
        """From the next night on, corrects one field for as long as the source sends what it sent last night."""
        from ingest.quality.corrections import override

        return override(self.folders, source, key, field, value, self.who, note)

    def accumulators(self) -> list[Row]:
        from ingest.staging.accumulators import Accumulators

        with self._session() as session:
            return Accumulators(session).listing()

    def export_accumulator(self, name: str, path: str | Path, format: str = "csv") -> None:
        from ingest.staging.accumulators import Accumulators

        with self._session() as session:
            Accumulators(session).export(name, format, Path(path))

    def query(self, query: str, values: Mapping[str, str] | None = None) -> "Result":
        """Runs SPARQL, given as text or by name, on production with the pending changes made."""
        from ingest.staging.queries import may_see_adds, named_queries, run_query
        from ingest.staging.views import current_store

        text = named_queries(self.folders.root / "sparql").get(query, query)
        with self._session() as session:
            store = current_store(session, with_adds=may_see_adds(text))
        return run_query(store, text, values or {})

    def browse(self) -> "SharedSession":
        """Opens a session for searching and paging, which threads can share and which follows each new night.

        It keeps the night's tables in memory until it is closed.
        """
        from ingest.review.browsing.shared import SharedSession

        return SharedSession(self.folders, self.enforce_suppressions)

    def construct(self, query: str, values: Mapping[str, str] | None = None) -> "Graph":
        """The result of a CONSTRUCT or DESCRIBE query."""
        from pyoxigraph import QueryTriples, RdfFormat

        from ingest.rdf.for_rdflib import as_graph

        if not isinstance(found := self.query(query, values), QueryTriples):
            raise UsageError("Only a CONSTRUCT or DESCRIBE query gives a graph.")
        return as_graph(found.serialize(format=RdfFormat.N_TRIPLES) or b"")

    def _iri(self, name: str) -> str:
        """A local name, such as n1736, will do for an IRI."""
        return name.strip("<>") if ":" in name else self.folders.site().config.namespace + name

    def _session(self) -> AbstractContextManager["ReviewSession"]:
        from ingest.review.session import open_session

        self.enforce_suppressions()
        return open_session(self.folders)

    def _revision(self) -> list[object]:
        """Changes whenever the status may have."""
        return list(
            self.folders.database.tuples("""
            select (select max(night) from nights), (select max(id) from verdicts),
                (select max(id) || max(coalesce(retired, '')) from answers),
                (select max(at) from journal where run in (select run from runs order by run desc limit 20))""")[0]
        )

    def _remember(self, counts: Row, revision: list[object]) -> Row:
        from tempfile import NamedTemporaryFile

        with NamedTemporaryFile("w", encoding="utf-8", dir=self.folders.cache, delete=False) as file:
            json.dump({"revision": revision, "counts": counts}, file)
        Path(file.name).replace(self.folders.cache / "status.json")
        return counts


def _shown_question(row: Row) -> Row:
    from ingest.review.verdicts import ANSWERS

    shown = {key: row[key] for key in ("type", "kind", "source", "field", "name", "text", "iri", "answer")}
    return {
        "id": row["question"],
        **shown,
        "candidates": json.loads(row["candidates"] or "[]"),
        "answers": ANSWERS[row["type"]],
    }
