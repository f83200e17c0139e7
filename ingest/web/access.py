"""Decides who is calling, and whether they may. A route that names no role is closed to all."""

import hmac
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from flask import Response, abort, current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from ingest.config.credentials import host_of, is_loopback
from ingest.web.server_state import server_state
from ingest.web.settings import ROLES

View = TypeVar("View", bound=Callable[..., Any])

ANYONE = "anyone"
FORWARDING = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
POLICY = "default-src 'self'; object-src 'none'; form-action 'self'; base-uri 'none'"


@dataclass(frozen=True)
class Caller:
    name: str
    role: str

    def may(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def needs(role: str) -> Callable[[View], View]:
    def mark(view: View) -> View:
        view.role = role  # type: ignore[attr-defined]
        return view

    return mark


def is_interface() -> bool:
    """Interfaces for other systems only read. They take tokens, and need no form token."""
    return (request.blueprint or "").startswith("api_")


def guard() -> ResponseReturnValue | None:
    _check_host()
    if request.endpoint == "static" or (is_interface() and request.method == "OPTIONS"):
        return None
    if request.path == "/" and _is_key(request.args.get("key")):
        session["key"] = server_state().key
        return redirect("/", 303)
    g.caller = _token_holder() or _person()
    if request.endpoint is None:
        return None
    if not is_interface() and request.method not in ("GET", "HEAD", "OPTIONS"):
        _check_form()
    role = current_app.view_functions[request.endpoint].role  # type: ignore[union-attr]
    if role == ANYONE:
        return None
    if not g.caller and not is_interface() and not server_state().settings.user_header:
        return redirect(url_for("signing.sign_in", next=request.full_path if request.method == "GET" else None), 303)
    require(role)
    return None


def require(role: str) -> None:
    if is_interface() and not _may_read_reply():
        abort(403, "Pages of other sites need a token, or to be named with --allow-origin.")
    if not g.caller:
        abort(401, _how_to_get_in())
    if not g.caller.may(role):
        abort(403, f"This needs the role {role}, and yours is {g.caller.role}.")


def _how_to_get_in() -> str:
    if not is_interface():
        return "You are not signed in."
    key = " The key in the address that `vivo-ingest serve` printed will do." if server_state().opens_by_key else ""
    return "Send a token, as `Authorization: Bearer TOKEN`." + key


def _check_host() -> None:
    """Refuses unknown host names, against DNS rebinding: another site could point its own name at this address."""
    host, url = host_of(f"//{request.host}"), server_state().settings.url
    if not is_loopback(host) and not (url and host == host_of(url)):
        abort(400, "The desk does not answer to this name. Start it with --url and the address that people use.")


def _is_key(given: str | None) -> bool:
    return hmac.compare_digest((given or "").encode(), server_state().key.encode())


def _token_holder() -> Caller | None:
    given = request.authorization
    token = g.get("token") or (given and (given.token or given.password))
    if not token or not is_interface():
        return None
    if _is_key(token) and server_state().opens_by_key:
        _check_own_computer()
        name = server_state().workspace.who
    else:
        name = server_state().accounts.use_token(token) or abort(401, "This token is unknown or revoked.")
    g.has_token = True
    return Caller(name, "viewer")


def _person() -> Caller | None:
    settings, accounts = server_state().settings, server_state().accounts
    if settings.user_header:
        name = request.headers.get(settings.user_header) if request.remote_addr == settings.proxy else None
        account = accounts.find(name) if name else None
        if name and not account:
            abort(403, f"{name} has no account here. An administrator can add one.")
    elif server_state().opens_by_key:
        _check_own_computer()
        return Caller(server_state().workspace.who, "administrator") if _is_key(session.get("key")) else None
    else:
        account = accounts.find(session.get("name", ""))
        account = account if account and account["stamp"] == session.get("stamp") else None
    return Caller(account["name"], account["role"]) if account else None


def _check_own_computer() -> None:
    if not is_loopback(request.remote_addr) or any(header in request.headers for header in FORWARDING):
        abort(403, "Without accounts the desk serves only its own computer. See: vivo-ingest account --help")


def caller_address() -> str:
    """The proxy adds its caller to the end of X-Forwarded-For. Earlier entries come from the caller, unchecked."""
    forwarded = (
        request.headers.get("X-Forwarded-For", "") if request.remote_addr == server_state().settings.proxy else ""
    )
    return forwarded.rpartition(",")[2].strip() or request.remote_addr or ""


def form_token() -> str:
    return str(session.setdefault("csrf", secrets.token_urlsafe(24)))


def _check_form() -> None:
    """Checks the Origin as well as the CSRF token, since a server on another port of this host can set our cookies."""
    own_page = request.headers.get("Origin", base_url()) in (base_url(), request.host_url.rstrip("/"))
    if not own_page or not hmac.compare_digest(request.form.get("csrf", "").encode(), form_token().encode()):
        abort(403, "This form has expired, or came from another site. Nothing was done. Reload the page and try again.")


def base_url() -> str:
    return (server_state().settings.url or request.host_url).rstrip("/")


def _may_read_reply() -> bool:
    """Whether the calling page, if there is one, is ours, is named by the operator, or is a tool like OpenRefine."""
    origin, settings = request.headers.get("Origin"), server_state().settings
    if origin is None or g.get("has_token") or origin in (url.rstrip("/") for url in (base_url(), *settings.origins)):
        return True
    return is_loopback(host_of(origin))


def add_headers(response: Response) -> Response:
    framers = "*" if request.blueprint and request.blueprint.startswith("api_reconcile") else "'none'"
    response.headers["Content-Security-Policy"] = f"{POLICY}; frame-ancestors {framers}"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    if is_interface():
        # `require` has refused the origins that may not read, and browsers do not honour * for calls with cookies.
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
    return response
