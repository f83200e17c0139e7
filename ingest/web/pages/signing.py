"""Signing in and out, and changing one's own password."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ingest.web.access import ANYONE, caller_address, needs
from ingest.web.accounts import SHORTEST_PASSWORD
from ingest.web.pages import forms
from ingest.web.server_state import server_state

pages = Blueprint("signing", __name__)


@pages.route("/sign-in", methods=["GET", "POST"])
@needs(ANYONE)
def sign_in() -> ResponseReturnValue:
    if g.caller:
        return forms.go_on("/")
    if server_state().opens_by_key:
        return render_template("key.html")
    if request.method != "POST":
        return render_template("sign_in.html", failed=False)
    name, password = request.form.get("name", "").strip()[:100], request.form.get("password", "")
    account = server_state().accounts.sign_in(name, password, caller_address())
    if not account:
        return render_template("sign_in.html", failed=True), 401
    session.clear()
    session.update(name=account["name"], stamp=account["stamp"])
    return forms.go_on("/")


@pages.post("/sign-out")
@needs("viewer")
def sign_out() -> Response:
    server_state().accounts.sign_out(g.caller.name)
    session.clear()
    return redirect(url_for(".sign_in"), 303)


@pages.route("/password", methods=["GET", "POST"])
@needs("viewer")
def own_password() -> ResponseReturnValue:
    if request.method != "POST":
        return _password_page()
    if server_state().settings.user_header or server_state().opens_by_key:
        abort(400, "You did not sign in with a password of this desk, so there is none to change.")
    accounts, name = server_state().accounts, g.caller.name
    present, new, again = (request.form.get(field, "") for field in ("present", "password", "again"))
    if len(new) < SHORTEST_PASSWORD:
        return _password_page(f"A password needs at least {SHORTEST_PASSWORD} characters."), 400
    if new != again:
        return _password_page("The two new passwords differ."), 400
    if not accounts.sign_in(name, present, caller_address()):
        return _password_page("The present password is wrong."), 400
    accounts.set_password(name, new)
    session["stamp"] = accounts.get(name)["stamp"]  # the new stamp ends the account's other sessions
    flash("Changed your password. You are signed out everywhere else.")
    return redirect(url_for(".own_password"), 303)


def _password_page(problem: str | None = None) -> str:
    return render_template("password.html", shortest=SHORTEST_PASSWORD, problem=problem)
