"""Runs, who decided what, and undoing a run."""

from flask import Blueprint, abort, render_template
from werkzeug import Response

from ingest.web.access import needs
from ingest.web.pages import forms
from ingest.web.server_state import server_state

pages = Blueprint("history", __name__)

PAGE = 50


@pages.get("/history")
@needs("viewer")
def history() -> str:
    with server_state().session() as session:
        runs = session.history.runs()
        decisions = session.history.decisions()
    run_page, page = forms.page_number(len(runs), 10, "runs"), forms.page_number(len(decisions), PAGE)
    return render_template("history.html", runs=runs, run_page=run_page, decisions=decisions, page=page, page_size=PAGE)


@pages.get("/history/<int:number>")
@needs("viewer")
def run(number: int) -> str:
    with server_state().session() as session:
        runs = session.history.runs()
        found = next((run for run in runs if run["run"] == number), None) or abort(404, f"There is no run {number}.")
        changes = session.history.changes_of_run(number)
    return render_template(
        "run.html", run=found, changes=changes, page=forms.page_number(len(changes), PAGE), page_size=PAGE
    )


@pages.post("/history/<int:number>/undo")
@needs("curator")
def undo(number: int) -> Response:
    server_state().folders.runs.get(number)
    return forms.start_job(f"Proposing the reverse of run {number}", lambda site: site.undo(number))
