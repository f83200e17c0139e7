"""Answering questions, one after another."""

import json

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ingest.errors import UsageError
from ingest.review.desk import Answer
from ingest.review.filter import Filter
from ingest.review.verdicts import ANSWERS
from ingest.tables import Row
from ingest.web import comparing, entities
from ingest.web.access import needs
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.office import office
from ingest.web.pages import forms
from ingest.web.pages.overview import answers_waiting
from ingest.words import counted

pages = Blueprint("questions", __name__)

NEARBY = 8
MOST_ANSWERED = 200


def _open(desk: LoadedDesk) -> list[Row]:
    return desk.remembered("open questions", lambda: desk.questions(None))


def _answered(desk: LoadedDesk) -> list[Row]:
    return desk.db.rows(f"from question_states where answer is not null order by name, question limit {MOST_ANSWERED}")


def _current(desk: LoadedDesk, identifier: str, status: int) -> Row:
    try:
        return desk.question(identifier)
    except UsageError as error:
        abort(status, str(error))


def _following(desk: LoadedDesk, question: Row) -> list[Row]:
    """The other open questions, from the one after this round to the one before it."""
    waiting = _open(desk)
    place = next((n for n, row in enumerate(waiting) if row["question"] == question["question"]), None)
    return waiting if place is None else waiting[place + 1 :] + waiting[:place]


def _alike(desk: LoadedDesk, question: Row) -> list[Row]:
    if question["type"] != "conflict":
        return []
    return desk.questions(Filter(sources=[question["source"]], types=["conflict"], fields=[question["field"]]))


@pages.get("/questions")
@needs("viewer")
def first() -> ResponseReturnValue:
    with office().desk() as desk:
        if waiting := _open(desk):
            return _page(desk, waiting[0])
        return render_template("no_questions.html", waiting=answers_waiting(desk), answered=_answered(desk))


@pages.get("/questions/<identifier>")
@needs("viewer")
def question(identifier: str) -> str:
    with office().desk() as desk:
        return _page(desk, _current(desk, identifier, 404))


def _page(desk: LoadedDesk, asked: Row) -> str:
    candidates, text = json.loads(asked["candidates"] or "[]"), request.args.get("q", "").strip()
    return render_template(
        "question.html",
        question=asked,
        night=desk.night.number,
        answers=ANSWERS[asked["type"]],
        candidates=candidates,
        rows=comparing.side_by_side(desk, asked, candidates) if candidates else {},
        values=comparing.three_values(desk, asked) if asked["type"] == "conflict" else None,
        alike=len(_alike(desk, asked)),
        following=_following(desk, asked)[:NEARBY],
        answered=_answered(desk),
        text=text,
        found=entities.search(desk, text, [asked["kind"]], NEARBY) if text else [],
    )


@pages.post("/questions/<identifier>")
@needs("curator")
def answer(identifier: str) -> Response:
    word, _, target = request.form.get("answer", "").partition(" ")
    with office().desk() as desk:
        asked = _current(desk, identifier, 409)
        if asked["answer"]:
            abort(409, f'While you were looking, someone answered "{asked["answer"]}". Your answer was not stored.')
        if "alike" in request.form and request.form.get("night", type=int) != desk.night.number:
            abort(409, "A new night has replaced the questions that you were looking at. Nothing was decided.")
        ids = [row["question"] for row in ("alike" in request.form and _alike(desk, asked)) or [asked]]
        following = next((row["question"] for row in _following(desk, asked) if row["question"] not in ids), None)
        given = (word, target or None, forms.note(), "always" in request.form)
        desk.answer([Answer(one, *given) for one in ids], g.caller.name)
        meaning = _meaning(desk, asked, word)
    office().jobs.rewrite_files()
    about = (asked["name"] or identifier) if len(ids) == 1 else counted(len(ids), "question")
    flash(f"{about[:80]}: {meaning}.")
    if len(ids) == 1:
        flash(url_for(".reopen", identifier=identifier), "undo answer")
    return redirect(url_for(".question", identifier=following) if following else url_for(".first"), 303)


def _meaning(desk: LoadedDesk, asked: Row, word: str) -> str:
    """The answer just stored, in words that let the curator see a slip of the finger."""
    query = "select target from answers where question = ? order by id desc limit 1"
    target = word in ("same", "merged") and entities.find(desk, desk.folders.database.value(query, asked["question"]))
    return f"it is {target['name'][:80]}" if target else ANSWERS[asked["type"]][word.lower()]


@pages.post("/questions/<identifier>/reopen")
@needs("curator")
def reopen(identifier: str) -> Response:
    with office().desk() as desk:
        desk.reopen([identifier], g.caller.name, forms.note())
        is_tonights = desk.db.has("from questions where question = $id", id=identifier)
    office().jobs.rewrite_files()
    flash("Took back the answer.")
    return redirect(url_for(".question", identifier=identifier) if is_tonights else url_for("history.history"), 303)
