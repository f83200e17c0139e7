"""Reviewing changes: one, a line of one, or all that a filter shows."""

from dataclasses import fields

from flask import Blueprint, abort, flash, g, render_template, request, url_for
from werkzeug import Response

from ingest.errors import UsageError
from ingest.review.browsing.queue import PAGE, Selection
from ingest.review.browsing.session import BrowsingSession
from ingest.web.access import needs
from ingest.web.pages import forms
from ingest.web.server_state import server_state
from ingest.words import counted
from ingest.workspace import Row

pages = Blueprint("changes", __name__)

REPLACED = (
    "This change is no longer proposed as you saw it: a later night has replaced it, or it has been applied. "
    "Nothing was decided. The list of changes shows what is proposed now."
)


def _selection() -> Selection:
    given = {field.name: request.args.get(field.name, "").strip() for field in fields(Selection)}
    return Selection(**{name: value for name, value in given.items() if value})


@pages.get("/changes")
@needs("viewer")
def listing() -> str:
    with server_state().session() as session:
        queue = session.queue(_selection())
        size = queue.size()
        page = forms.page_number(size["changes"], PAGE)
        return render_template(
            "changes.html",
            selection=queue.selection,
            night=session.night.number,
            size=size,
            page=page,
            page_size=PAGE,
            changes=queue.page(page),
            groups=queue.groups() if queue.selection.status == "pending" else [],
            choices=queue.choices(),
        )


@pages.post("/changes")
@needs("curator")
def decide_many() -> Response:
    verdict = forms.verdict()
    with server_state().session() as session:
        if request.form.get("night", type=int) != session.night.number:
            abort(
                409, "A new night has replaced the changes that you were looking at. Nothing was decided. Look again."
            )
        count = session.judge_selection(_selection(), verdict, g.caller.name, forms.note())
    flash(f"{forms.VERDICTS[verdict]} {counted(count, 'change')}.")
    return _decided(verdict)


@pages.get("/changes/<identifier>")
@needs("viewer")
def change(identifier: str) -> str:
    with server_state().session() as session:
        found = _current(session, identifier, 404, with_triples="triples" in request.args)
        return render_template("change.html", change=found, decisions=session.history.verdicts_on(found["change"]))


@pages.post("/changes/<identifier>")
@needs("curator")
def decide(identifier: str) -> Response:
    verdict = forms.verdict()
    with server_state().session() as session:
        found = _current(session, identifier, 409)
        status = next((line for line in found["lines"] if line["id"] == identifier), found)["status"]
        if status not in (request.form.get("seen"), verdict):
            who = ", ".join(sorted({line["decided_by"] for line in found["lines"] if line["decided_by"]}))
            by = f" (decided by {who})" if who else ""
            abort(409, f"While you were looking, this became {status}{by}. Nothing was decided. Look again.")
        session.judge(verdict, [identifier], None, g.caller.name, forms.note())
    flash(f"{forms.VERDICTS[verdict]} {'one line of ' * ('.' in identifier)}{found['name'][:80]}.")
    if verdict != "pending":
        flash(url_for(".decide", identifier=identifier), f"undo {verdict}")
    return _decided(verdict)


def _decided(verdict: str) -> Response:
    if verdict != "approved":
        server_state().jobs.rewrite_files()
    return forms.go_on(url_for(".listing"))


def _current(session: BrowsingSession, identifier: str, status: int, with_triples: bool = False) -> Row:
    """The change that an id names, or whose line it names. If there is none, the request fails with `status`."""
    read = session.change_with_triples if with_triples else session.change_without_triples
    try:
        return read(identifier.partition(".")[0])
    except UsageError:
        abort(status, REPLACED)
