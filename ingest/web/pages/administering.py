"""The administrator's page of accounts and tokens. Each form does one thing."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from ingest.web.access import needs
from ingest.web.accounts import CALLS_PER_MINUTE, SHORTEST_PASSWORD, Keep
from ingest.web.server_state import server_state
from ingest.web.settings import ROLES

pages = Blueprint("administering", __name__)


@pages.get("/access")
@needs("administrator")
def access(new_token: str | None = None) -> str:
    return render_template(
        "access.html", roles=ROLES, shortest=SHORTEST_PASSWORD, per_minute=CALLS_PER_MINUTE, new_token=new_token
    )


@pages.post("/access/accounts")
@needs("administrator")
def add_account() -> Response:
    role = request.form.get("role", "")
    if server_state().opens_by_key and role != "administrator":
        abort(400, "The first account must be an administrator's, or nobody could come back to this page.")
    password = None if server_state().settings.user_header else request.form.get("password", "")
    server_state().accounts.add(_name(), role, password)
    return _done(f"Added {_name()} as {role}.")


@pages.post("/access/role")
@needs("administrator")
def set_role() -> Response:
    account, role = server_state().accounts.get(_name()), request.form.get("role", "")
    if role == account["role"]:
        return _done(f"{account['name']} has the role {role} already.")
    server_state().accounts.set_role(account["name"], role, _keep())
    return _done(f"{account['name']} now has the role {role}.", leave=account["name"] == g.caller.name)


@pages.post("/access/password")
@needs("administrator")
def reset_password() -> Response:
    account = server_state().accounts.get(_name())
    if server_state().settings.user_header:
        abort(400, "People sign in through the sign-on proxy, so the desk uses no passwords.")
    if account["name"] == g.caller.name:
        abort(400, "Change your own password on the Password page, which asks for the present one.")
    server_state().accounts.set_password(account["name"], request.form.get("password", ""))
    return _done(f"{account['name']} has a new password, and keeps the role {account['role']}.")


@pages.post("/access/remove")
@needs("administrator")
def remove_account() -> Response:
    name = server_state().accounts.get(_name())["name"]
    server_state().accounts.remove(name, _keep())
    return _done(f"Removed {name}.", leave=name == g.caller.name)


@pages.post("/access/tokens")
@needs("administrator")
def make_token() -> str:
    return access(server_state().accounts.make_token(_name(), request.form.get("per_minute", CALLS_PER_MINUTE, int)))


@pages.post("/access/revoke")
@needs("administrator")
def revoke_token() -> Response:
    server_state().accounts.revoke(_name())
    return _done(f"Revoked {_name()}.")


def _name() -> str:
    return request.form.get("name", "").strip()


def _keep() -> Keep:
    return Keep.ADMINISTRATOR if server_state().settings.user_header else Keep.ADMINISTRATOR_WITH_PASSWORD


def _done(message: str, leave: bool = False) -> Response:
    """`leave` is for an administrator who has just given up their own role, and may no longer see the Access page."""
    flash(message)
    return redirect("/" if leave else url_for(".access"), 303)
