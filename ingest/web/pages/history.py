"""Runs, who decided what, and undoing a run."""

from flask import Blueprint, abort, render_template
from werkzeug import Response

from ingest import history as records
from ingest.tables import Row
from ingest.web.access import needs
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.office import office
from ingest.web.pages import forms

pages = Blueprint("history", __name__)

PAGE = 50

# What was decided at one stroke shares its time, and is one row.
STROKES = """
    select min(change) as id, min(about) as about, count(*) as count, verdict as decision, who, at, note,
        null as in_force, null as target
    from verdicts group by at, who, verdict, note
    union all
    select question, about, 1, answer, who, at, note, retired is null,
        case when answer <> 'different' then target end
    from answers
    where id in (select max(id) from answers group by question, retired)
    order by at desc"""


def _strokes(desk: LoadedDesk) -> list[Row]:
    strokes = records.discreet(desk.folders.database, desk.folders.database.rows(STROKES))
    desk.db.load("targets", "iri varchar", {(row["target"],) for row in strokes})
    names = dict(desk.db.tuples("select iri, name from directory semi join targets using (iri)"))
    return [row | {"target_name": names.get(row["target"], row["target"])} for row in strokes]


@pages.get("/history")
@needs("viewer")
def history() -> str:
    with office().desk() as desk:
        runs = desk.remembered("runs", lambda: records.runs(desk.folders.database))
        strokes = desk.remembered("strokes", lambda: _strokes(desk))
    run_page, page = forms.page_number(len(runs), 10, "runs"), forms.page_number(len(strokes), PAGE)
    return render_template("history.html", runs=runs, run_page=run_page, strokes=strokes, page=page, page_size=PAGE)


@pages.get("/history/<int:number>")
@needs("viewer")
def run(number: int) -> str:
    with office().desk() as desk:
        database = desk.folders.database
        runs = desk.remembered("runs", lambda: records.runs(database))
        found = next((run for run in runs if run["run"] == number), None) or abort(404, f"There is no run {number}.")
        changes = desk.remembered(f"run {number}", lambda: records.changes_of_run(database, number))
    return render_template(
        "run.html", run=found, changes=changes, page=forms.page_number(len(changes), PAGE), page_size=PAGE
    )


@pages.post("/history/<int:number>/undo")
@needs("curator")
def undo(number: int) -> Response:
    office().folders.runs.get(number)
    return forms.start_job(f"Proposing the reverse of run {number}", lambda site: site.undo(number))
