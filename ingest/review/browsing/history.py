"""What has been decided, answered and written, from the state that outlives a night."""

from ingest.pipeline.sql import exact_file
from ingest.pipeline.tables import Row, Tables
from ingest.quality.figures import audits
from ingest.review.browsing.cache import Cache
from ingest.site.folders import Folders
from ingest.state import history
from ingest.state.nights import Night
from ingest.state.runs import TAKEN, Run

# Verdicts that were given together share their time, and become one row with a count.
DECISIONS = """
    select min(change) as id, min(about) as about, count(*) as count, verdict as decision, who, at, note,
        null as in_force, null as target
    from verdicts
    group by at, who, verdict, note
    union all
    select question, about, 1, answer, who, at, note, retired is null, case when answer <> 'different' then target end
    from answers
    where id in (select max(id) from answers group by question, retired)
    order by at desc"""


class History:
    def __init__(self, db: Tables, folders: Folders, night: Night, cache: Cache) -> None:
        self._db, self._night, self._cache = db, night, cache
        self._database, self._runs = folders.database, folders.runs

    def runs(self) -> list[Row]:
        """Each run with its counts, latest first."""
        return self._cache.get("runs", lambda: history.runs(self._database))

    def unfinished_runs(self) -> list[Run]:
        return self._runs.unfinished()

    def changes_of_run(self, number: int) -> list[Row]:
        return self._cache.get(f"run {number}", lambda: history.changes_of_run(self._database, number))

    def decisions(self) -> list[Row]:
        """All verdicts and answers, latest first. An answer that names an entity has its `target_name`."""
        return self._cache.get("decisions", self._read_decisions)

    def _read_decisions(self) -> list[Row]:
        decisions = history.discreet(self._database, self._database.rows(DECISIONS))
        self._db.load("targets", "iri varchar", {(row["target"],) for row in decisions})
        names = dict(self._db.tuples("select iri, name from directory semi join targets using (iri)"))
        return [row | {"target_name": names.get(row["target"], row["target"])} for row in decisions]

    def verdicts_on(self, change: str) -> list[Row]:
        """Latest first."""
        query = "select verdict, who, at, note from verdicts where change = ? order by id desc"
        return self._database.rows(query, change)

    def answer_target(self, question: str) -> str | None:
        """The IRI that the latest answer to a question names."""
        query = "select target from answers where question = ? order by id desc limit 1"
        target: str | None = self._database.value(query, question)
        return target

    def answers_since_night(self) -> int:
        """How many answers have been given or taken back since the night began. The next night acts on them."""
        query = """
            select count(distinct question) from answers
            where case when id > ? then retired is null else retired > ? end"""
        return int(self._database.value(query, self._night.report["last_answer"], self._night.report["began"]))

    def overrides_revision(self) -> str:
        """A text that changes whenever an override is made or retired."""
        return str(self._database.tuples("select max(id), max(retired) from overrides"))

    def sources_last_changed(self) -> dict[str, str]:
        """When each source last delivered something different."""
        return {row["source"]: row["changed"] for row in audits(self._database, self._night.number)}

    def written_to(self, iri: str) -> list[Row]:
        """The edits that runs have made to an entity, latest first. Each has its `field`, `before`, `after`, `run`."""
        edits = self._edits_in_runs(iri)
        query = f"select 1 from journal where run = ? and change = ? and {TAKEN}"
        changes = {(edit["run"].number, edit["change"]) for edit in edits}
        taken = {change for change in changes if self._database.value(query, *change)}
        written = [edit for edit in edits if (edit["run"].number, edit["change"]) in taken]
        return sorted(written, key=lambda edit: -edit["run"].number)

    def _edits_in_runs(self, iri: str) -> list[Row]:
        """All that the runs set out to write. Of a part, such as an authorship, only whom it names is kept."""
        runs = {str(run.folder / "edits.parquet"): run for run in self._runs.all()}
        if not runs:
            return []
        files = ", ".join(exact_file(run.folder / "edits.parquet") for run in runs.values())
        edits = self._db.rows(
            f"""
            with own as (
                from read_parquet([{files}], filename = true, union_by_name = true, hive_partitioning = false)
                where root = $iri and field <> 'exists' and (entity = root or field in ('person', 'family_name')))
            select filename, change, if(entity = root, field, kind) as field,
                coalesce(old_name.name, nullif(array_to_string(old, '; '), '')) as old_text,
                coalesce(new_name.name, new) as new_text,
                if(undoes, new_text, old_text) as before,
                if(undoes, old_text, new_text) as after
            from own
            left join iri_names old_name on old_name.iri = old[1] and len(old) = 1
            left join iri_names new_name on new_name.iri = new
            order by field, new_text, old_text""",
            iri=iri,
        )
        return [edit | {"run": runs[edit["filename"]]} for edit in edits]
