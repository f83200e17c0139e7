"""What the pages' forms have in common."""

import re
from collections.abc import Callable

from flask import abort, g, redirect, request, url_for
from werkzeug import Response

from ingest.web.server_state import server_state
from ingest.workspace import Workspace

VERDICTS = {"approved": "Approved", "rejected": "Rejected", "pending": "Took back the decision on"}


def note() -> str | None:
    return request.form.get("note", "").strip() or None


def verdict() -> str:
    given = request.form.get("verdict", "")
    return given if given in VERDICTS else abort(400, f"The verdict is one of: {', '.join(VERDICTS)}.")


def page_number(total: int, size: int, name: str = "page") -> int:
    return min(max(request.args.get(name, 1, int), 1), max(-(-total // size), 1))


def go_on(default: str) -> Response:
    """Redirects to the page that the form names in `next`, if that is on this site, or else to `default`."""
    wanted = request.values.get("next", "")
    return redirect(wanted if re.fullmatch(r"/(?!/)[^\\\x00-\x20]*", wanted) else default, 303)


def start_job(title: str, work: Callable[[Workspace], object]) -> Response:
    if running := server_state().jobs.running:
        abort(409, f'{running.who} has started "{running.title}". Try again when it has finished.')
    return redirect(url_for("overview.job", number=server_state().jobs.start(title, g.caller.name, work)), 303)
