"""The first page, and the work that can be started from it."""

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from ingest.review.status import warnings
from ingest.web.access import needs
from ingest.web.pages.forms import start_job
from ingest.web.server_state import server_state
from ingest.workspace import Workspace

pages = Blueprint("overview", __name__)


@pages.get("/")
@needs("viewer")
def overview() -> str:
    with server_state().session() as session:
        counts = session.counts()
        return render_template(
            "overview.html",
            counts=counts,
            night=session.night,
            warnings=list(warnings(counts)),
            risky=session.overview.risky_count(),
            proposed=session.overview.proposed_by_kind(),
            unchanged=session.history.sources_last_changed(),
            waiting=session.history.answers_since_night(),
            last_run=next(iter(session.history.runs()), None),
        )


@pages.get("/apply")
@needs("viewer")
def before_applying() -> str:
    with server_state().session() as session:
        return render_template(
            "apply.html",
            approved=session.overview.approved_by_kind(),
            needed=session.unapproved_needs(),
            unfinished=session.history.unfinished_runs(),
            production=session.site.config.production,
        )


@pages.post("/apply")
@needs("curator")
def apply() -> Response:
    return start_job("Applying the approved changes", Workspace.apply)


@pages.post("/replay")
@needs("curator")
def replay() -> Response:
    return start_job("Working the answers into the changes", lambda site: site.nightly(replay=True))


@pages.post("/nightly")
@needs("administrator")
def nightly() -> Response:
    accept = request.form.getlist("accept")
    return start_job("Running a night", lambda site: site.nightly(accept=accept))


@pages.get("/jobs/<int(min=1):number>")
@needs("viewer")
def job(number: int) -> str:
    if number > len(server_state().jobs.all):
        abort(404, "The desk has been restarted since. History lists every run.")
    found = server_state().jobs.all[number - 1]
    return render_template("job.html", job=found, finished=found.finished)
