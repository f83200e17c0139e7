"""Reviewing changes: one, a line of one, or all that a filter shows."""

from dataclasses import fields

from flask import Blueprint, abort, flash, g, render_template, request, url_for
from werkzeug import Response

from ingest.errors import UsageError
from ingest.tables import Row
from ingest.web.access import needs
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.office import office
from ingest.web.pages import forms
from ingest.web.queue import PAGE, Queue, Selection
from ingest.words import counted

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
    with office().desk() as desk:
        queue = Queue(desk, _selection())
        size = queue.size()
        page = forms.page_number(size["changes"], PAGE)
        return render_template(
            "changes.html",
            selection=queue.selection,
            night=desk.night.number,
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
    with office().desk() as desk:
        if request.form.get("night", type=int) != desk.night.number:
            abort(
                409, "A new night has replaced the changes that you were looking at. Nothing was decided. Look again."
            )
        count = Queue(desk, _selection()).judge(verdict, g.caller.name, forms.note())
    flash(f"{forms.VERDICTS[verdict]} {counted(count, 'change')}.")
    return _decided(verdict)


@pages.get("/changes/<identifier>")
@needs("viewer")
def change(identifier: str) -> str:
    with office().desk() as desk:
        found = _current(desk, identifier, 404, with_triples="triples" in request.args)
        return render_template("change.html", change=found, decisions=_decisions(desk, found["change"]))


@pages.post("/changes/<identifier>")
@needs("curator")
def decide(identifier: str) -> Response:
    verdict = forms.verdict()
    with office().desk() as desk:
        found = _current(desk, identifier, 409)
        status = next((line for line in found["lines"] if line["id"] == identifier), found)["status"]
        if status not in (request.form.get("seen"), verdict):
            who = ", ".join(sorted({line["decided_by"] for line in found["lines"] if line["decided_by"]}))
            by = f" (decided by {who})" if who else ""
            abort(409, f"While you were looking, this became {status}{by}. Nothing was decided. Look again.")
        desk.judge(verdict, [identifier], None, g.caller.name, forms.note())
    flash(f"{forms.VERDICTS[verdict]} {'one line of ' * ('.' in identifier)}{found['name'][:80]}.")
    if verdict != "pending":
        flash(url_for(".decide", identifier=identifier), f"undo {verdict}")
    return _decided(verdict)


def _decided(verdict: str) -> Response:
    if verdict != "approved":
        office().jobs.rewrite_files()
    return forms.go_on(url_for(".listing"))


def _current(desk: LoadedDesk, identifier: str, status: int, with_triples: bool = False) -> Row:
    try:
        return (desk.change_with_triples if with_triples else desk.change_without_triples)(identifier.partition(".")[0])
    except UsageError:
        abort(status, REPLACED)


def _decisions(desk: LoadedDesk, change: str) -> list[Row]:
    return desk.folders.database.rows(
        "select verdict, who, at, note from verdicts where change = ? order by id desc", change
    )
