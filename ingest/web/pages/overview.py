"""The first page, and the work that can be started from it."""

from flask import Blueprint, abort, render_template, request
from werkzeug import Response

from ingest import history
from ingest.review.status import warnings
from ingest.stewarding.figures import audits
from ingest.web.access import needs
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.office import office
from ingest.web.pages.forms import start_job
from ingest.workspace import Workspace

pages = Blueprint("overview", __name__)

RISKY = "select count(*) from change_states semi join (from queue where risky) using (change) where status = 'pending'"
BY_KIND = "select kind, type, count(*) as changes from {} group by all order by min(turn), type"
APPROVED = "changes semi join (from lines join standing using (line) where status = 'approved') using (change)"


@pages.get("/")
@needs("viewer")
def overview() -> str:
    with office().desk() as desk:
        counts = desk.counts()
        return render_template(
            "overview.html",
            counts=counts,
            night=desk.night,
            warnings=list(warnings(counts)),
            risky=desk.db.value(RISKY),
            proposed=desk.db.rows(BY_KIND.format("change_states")),
            unchanged={row["source"]: row["changed"] for row in audits(desk.folders.database, desk.night.number)},
            waiting=answers_waiting(desk),
            last_run=next(iter(desk.remembered("runs", lambda: history.runs(desk.folders.database))), None),
        )


def answers_waiting(desk: LoadedDesk) -> int:
    """How many answers have been given or taken back since the night began."""
    report = desk.night.report
    query = """
        select count(distinct question) from answers where case when id > ? then retired is null else retired > ? end"""
    return int(desk.folders.database.value(query, report["last_answer"], report["began"]))


@pages.get("/apply")
@needs("viewer")
def before_applying() -> str:
    with office().desk() as desk:
        return render_template(
            "apply.html",
            approved=desk.db.rows(BY_KIND.format(APPROVED)),
            needed=desk.unapproved_needs(),
            unfinished=desk.folders.runs.unfinished(),
            production=desk.site.config.production,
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
    if number > len(office().jobs.all):
        abort(404, "The desk has been restarted since. History lists every run.")
    found = office().jobs.all[number - 1]
    return render_template("job.html", job=found, finished=found.finished)
