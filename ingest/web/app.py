"""The Flask application: its routes, its guard, and how failures are shown."""

import datetime
import hashlib
from typing import Any

from flask import Flask, Response, g, jsonify, make_response, render_template, request
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from ingest.errors import IngestError, InputError, UsageError
from ingest.review.browsing.shared import NoNight
from ingest.web import access, wording
from ingest.web.accounts import TooOften
from ingest.web.api import describing, reconcile, sparql, validate
from ingest.web.pages import administering, changes, entities, history, overview, quality, query, questions, signing
from ingest.web.server_state import ServerState, server_state

LARGEST_REQUEST = 1_000_000
TITLES = {400: "That cannot be done", 404: "There is no such page", 409: "That cannot be done now"}


def create_app(state: ServerState) -> Flask:
    app = Flask(__name__)
    app.extensions["server_state"] = state
    key = state.accounts.session_key()
    app.config.update(
        SECRET_KEY=key,
        # Browsers share cookies between the ports of a host, where other workspaces may be served.
        SESSION_COOKIE_NAME="desk-" + hashlib.sha256(key.encode()).hexdigest()[:8],
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(state.settings.url or "").startswith("https:"),
        PERMANENT_SESSION_LIFETIME=datetime.timedelta(hours=12),
        MAX_CONTENT_LENGTH=LARGEST_REQUEST,
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters |= wording.FILTERS
    app.jinja_env.tests["web_address"] = wording.is_web_address
    app.jinja_env.globals |= {"form_token": access.form_token, "may": _may}
    app.context_processor(_frame)
    app.before_request(access.guard)
    app.after_request(access.add_headers)
    for failure in (HTTPException, IngestError):
        app.register_error_handler(failure, _explain)
    for module in (overview, changes, questions, entities, quality, history, query, signing, administering):
        app.register_blueprint(module.pages)
    for module in (sparql, reconcile, validate, describing):
        app.register_blueprint(module.interface)
    app.register_blueprint(reconcile.interface, name="api_reconcile_with_token", url_prefix="/token/<token>")
    return app


def _may(role: str) -> bool:
    return bool(g.get("caller") and g.caller.may(role))


def _frame() -> dict[str, Any]:
    """What every page shows around its own content. An error page must not depend on the night."""
    tallies = None
    if _may("viewer") and not g.get("failed") and not access.is_interface() and server_state().folders.nights.current():
        with server_state().session() as session:
            tallies = session.overview.tallies()
    return {"who": g.get("caller"), "tallies": tallies, "state": server_state()}


def _explain(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, title = error.code or 500, error.description, error.name
    else:
        status = 429 if isinstance(error, TooOften) else 400 if isinstance(error, UsageError | InputError) else 409
        message, title = str(error), "Please wait"
    g.failed = True
    if access.is_interface():
        reply = make_response(jsonify(error=message), status)
    elif isinstance(error, NoNight) and request.method == "GET":
        reply = make_response(render_template("no_night.html"))
    else:
        reply = make_response(render_template("error.html", title=TITLES.get(status, title), message=message), status)
    if isinstance(error, TooOften):
        reply.headers["Retry-After"] = str(error.seconds)
    if status == 401:
        reply.headers["WWW-Authenticate"] = "Bearer"
    return reply
