"""Signing in and out, and the administrator's page of accounts and tokens."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from ingest.web.access import ANYONE, caller_address, needs
from ingest.web.accounts import CALLS_PER_MINUTE, SHORTEST_PASSWORD
from ingest.web.office import office
from ingest.web.pages import forms
from ingest.web.settings import ROLES

pages = Blueprint("signing", __name__)


@pages.route("/sign-in", methods=["GET", "POST"])
@needs(ANYONE)
def sign_in() -> ResponseReturnValue:
    if g.caller:
        return forms.go_on("/")
    if office().opens_by_key:
        return render_template("key.html")
    if request.method != "POST":
        return render_template("sign_in.html", failed=False)
    name, password = request.form.get("name", "").strip()[:100], request.form.get("password", "")
    account = office().accounts.sign_in(name, password, caller_address())
    if not account:
        return render_template("sign_in.html", failed=True), 401
    session.clear()
    session.update(name=account["name"], stamp=account["stamp"])
    return forms.go_on("/")


@pages.post("/sign-out")
@needs("viewer")
def sign_out() -> Response:
    office().accounts.sign_out(g.caller.name)
    session.clear()
    return redirect(url_for(".sign_in"), 303)


@pages.get("/access")
@needs("administrator")
def access(new_token: str | None = None) -> str:
    return render_template(
        "access.html", roles=ROLES, shortest=SHORTEST_PASSWORD, per_minute=CALLS_PER_MINUTE, new_token=new_token
    )


@pages.post("/access/accounts")
@needs("administrator")
def save_account() -> Response:
    accounts, name, role = office().accounts, request.form.get("name", "").strip(), request.form.get("role", "")
    password = request.form.get("password") or None
    others = [
        row for row in accounts.listed() if row["role"] == "administrator" and row["name"].lower() != name.lower()
    ]
    if not others and (role != "administrator" or "remove" in request.form):
        abort(400, "The desk needs an administrator. Add one first.")
    if "remove" in request.form:
        accounts.remove(name)
    elif password or accounts.find(name) or office().settings.user_header:
        accounts.save(name, role, password)
    else:
        abort(400, "A new account needs a password.")
    flash(f"{'Removed' if 'remove' in request.form else 'Saved'} {name}.")
    return redirect(url_for(".access"), 303)


@pages.post("/access/tokens")
@needs("administrator")
def save_token() -> ResponseReturnValue:
    name = request.form.get("name", "").strip()
    if "revoke" not in request.form:
        return access(office().accounts.make_token(name, request.form.get("per_minute", CALLS_PER_MINUTE, int)))
    office().accounts.revoke(name)
    flash(f"Revoked {name}.")
    return redirect(url_for(".access"), 303)
