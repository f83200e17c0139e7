"""Answering questions, one after another."""

import json

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ingest.errors import UsageError
from ingest.review.browsing.session import BrowsingSession
from ingest.review.filter import Filter
from ingest.review.session import Answer
from ingest.review.verdicts import ANSWERS
from ingest.web import comparing
from ingest.web.access import needs
from ingest.web.pages import forms
from ingest.web.server_state import server_state
from ingest.words import counted
from ingest.workspace import Row

pages = Blueprint("questions", __name__)

NEARBY = 8
MOST_ANSWERED = 200


def _current(session: BrowsingSession, identifier: str, status: int) -> Row:
    try:
        return session.question(identifier)
    except UsageError as error:
        abort(status, str(error))


def _following(session: BrowsingSession, question: Row) -> list[Row]:
    """The other open questions: first those after this one, then those before it."""
    waiting = session.open_questions()
    place = next((n for n, row in enumerate(waiting) if row["question"] == question["question"]), None)
    return waiting if place is None else waiting[place + 1 :] + waiting[:place]


def _alike(session: BrowsingSession, question: Row) -> list[Row]:
    """For a conflict, all open conflicts on the same field from the same source."""
    if question["type"] != "conflict":
        return []
    return session.questions(Filter(sources=[question["source"]], types=["conflict"], fields=[question["field"]]))


@pages.get("/questions")
@needs("viewer")
def first() -> ResponseReturnValue:
    with server_state().session() as session:
        if waiting := session.open_questions():
            return _page(session, waiting[0])
        return render_template(
            "no_questions.html",
            waiting=session.history.answers_since_night(),
            answered=session.answered_questions(MOST_ANSWERED),
        )


@pages.get("/questions/<identifier>")
@needs("viewer")
def question(identifier: str) -> str:
    with server_state().session() as session:
        return _page(session, _current(session, identifier, 404))


def _page(session: BrowsingSession, asked: Row) -> str:
    candidates, text = json.loads(asked["candidates"] or "[]"), request.args.get("q", "").strip()
    return render_template(
        "question.html",
        question=asked,
        night=session.night.number,
        answers=ANSWERS[asked["type"]],
        candidates=candidates,
        rows=comparing.side_by_side(session, asked, candidates) if candidates else {},
        values=session.evidence.conflict(asked) if asked["type"] == "conflict" else None,
        alike=len(_alike(session, asked)),
        following=_following(session, asked)[:NEARBY],
        answered=session.answered_questions(MOST_ANSWERED),
        text=text,
        found=session.entities.search(text, [asked["kind"]], NEARBY) if text else [],
    )


@pages.post("/questions/<identifier>")
@needs("curator")
def answer(identifier: str) -> Response:
    word, _, target = request.form.get("answer", "").partition(" ")
    with server_state().session() as session:
        asked = _current(session, identifier, 409)
        if asked["answer"]:
            abort(409, f'While you were looking, someone answered "{asked["answer"]}". Your answer was not stored.')
        if "alike" in request.form and request.form.get("night", type=int) != session.night.number:
            abort(409, "A new night has replaced the questions that you were looking at. Nothing was decided.")
        ids = [row["question"] for row in ("alike" in request.form and _alike(session, asked)) or [asked]]
        following = next((row["question"] for row in _following(session, asked) if row["question"] not in ids), None)
        given = (word, target or None, forms.note(), "always" in request.form)
        session.answer([Answer(one, *given) for one in ids], g.caller.name)
        meaning = _meaning(session, asked, word)
    server_state().jobs.rewrite_files()
    about = (asked["name"] or identifier) if len(ids) == 1 else counted(len(ids), "question")
    flash(f"{about[:80]}: {meaning}.")
    if len(ids) == 1:
        flash(url_for(".reopen", identifier=identifier), "undo answer")
    return redirect(url_for(".question", identifier=following) if following else url_for(".first"), 303)


def _meaning(session: BrowsingSession, asked: Row, word: str) -> str:
    """The answer just stored, in words, so that the curator notices a wrong key or click."""
    iri = session.history.answer_target(asked["question"]) if word in ("same", "merged") else None
    target = session.entities.find(iri) if iri else None
    return f"it is {target['name'][:80]}" if target else ANSWERS[asked["type"]][word.lower()]


@pages.post("/questions/<identifier>/reopen")
@needs("curator")
def reopen(identifier: str) -> Response:
    with server_state().session() as session:
        session.reopen([identifier], g.caller.name, forms.note())
        is_tonights = session.has_question(identifier)
    server_state().jobs.rewrite_files()
    flash("Took back the answer.")
    return redirect(url_for(".question", identifier=identifier) if is_tonights else url_for("history.history"), 303)
