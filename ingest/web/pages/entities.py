"""One entity: where its values came from, and putting it right."""

from urllib.parse import urlencode

from flask import Blueprint, abort, flash, g, render_template, request, url_for
from werkzeug import Response

from ingest.model.shapes.inputs import KEY, inputs_of
from ingest.review.browsing.entities import DUPLICATE_KINDS
from ingest.review.browsing.session import BrowsingSession
from ingest.web.access import needs
from ingest.web.pages import forms
from ingest.web.server_state import server_state
from ingest.workspace import Row, Workspace

pages = Blueprint("entities", __name__)

MOST_FOUND = 50
MOST_PAIRS = 200


@pages.get("/search")
@needs("viewer")
def search() -> str:
    text = request.args.get("q", "").strip()
    with server_state().session() as session:
        found = session.entities.search(text, [], MOST_FOUND) if text else []
    return render_template("search.html", text=text, found=found, most=MOST_FOUND, kinds=DUPLICATE_KINDS)


@pages.get("/duplicates")
@needs("viewer")
def duplicates() -> str:
    kind = request.args.get("kind", "people")
    state = server_state()
    pairs = state.shared.cached_for_night(f"duplicates {kind}", lambda: state.workspace.duplicates(kind))
    with state.session() as session:
        shown = session.entities.with_descriptions(
            [{"iri": pair[side]} for pair in pairs[:MOST_PAIRS] for side in ("one", "other")]
        )
    descriptions = {row["iri"]: row["description"] for row in shown}
    return render_template(
        "duplicates.html", kind=kind, kinds=DUPLICATE_KINDS, pairs=pairs, most=MOST_PAIRS, descriptions=descriptions
    )


@pages.get("/entity")
@needs("viewer")
def entity() -> str:
    iri, text = request.args.get("iri", ""), request.args.get("q", "").strip()
    with server_state().session() as session:
        found = session.entities.find(iri) or abort(404, f"Neither VIVO nor any source has {iri}.")
        inputs = inputs_of(session.site.shapes, session.site.shapes.kinds[found["kind"]])
        return render_template(
            "entity.html",
            entity=found,
            story=session.provenance(iri),
            profile_url=None if found["proposed"] else _profile_url(session, iri),
            changes=session.entities.changes(iri),
            relatives=session.entities.relatives(iri),
            written=session.history.written_to(iri),
            fields=[name for name in inputs if name != KEY],
            text=text,
            twins=_twins(session, found, text),
        )


def _profile_url(session: BrowsingSession, iri: str) -> str:
    production = session.site.config.production
    if production.kind == "vivo" and production.url:
        return f"{production.url.rstrip('/')}/individual?{urlencode({'uri': iri})}"
    return iri


def _twins(session: BrowsingSession, found: Row, text: str) -> list[Row]:
    """The entities in VIVO that fit the search, and could be merged into this one."""
    others = session.entities.search(text, [found["kind"]], 10) if text else []
    return [other for other in others if other["iri"] != found["iri"] and not other["proposed"]]


def _workspace() -> Workspace:
    return Workspace(server_state().folders.root, who=g.caller.name)


def _noted(what: str) -> Response:
    flash(f"{what} The next night proposes it for review.")
    return forms.go_on(url_for(".entity", iri=request.form["iri"]))


@pages.post("/entity/merge")
@needs("curator")
def merge() -> Response:
    _workspace().merge(request.form["iri"], request.form["other"], note=forms.note())
    return _noted("The merge is noted.")


@pages.post("/entity/split")
@needs("curator")
def split() -> Response:
    _workspace().split(request.form["iri"], request.form["record"], note=forms.note())
    return _noted("The split is noted.")


@pages.post("/entity/override")
@needs("curator")
def override() -> Response:
    source, _, key = request.form["record"].partition(":")
    _workspace().override(source, key, request.form["field"], request.form["value"].strip(), note=forms.note())
    return _noted("The override is noted.")
