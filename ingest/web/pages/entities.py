"""One entity: where its values came from, and putting it right."""

from urllib.parse import urlencode

from flask import Blueprint, abort, flash, g, render_template, request, url_for
from werkzeug import Response

from ingest.identity.profiles import PRODUCTION
from ingest.review.why import explain
from ingest.shapes.inputs import KEY, inputs_of
from ingest.tables import Row
from ingest.web import entities
from ingest.web.access import needs
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.office import office
from ingest.web.pages import forms
from ingest.workspace import Workspace

pages = Blueprint("entities", __name__)

MOST_FOUND = 50
MOST_PAIRS = 200


@pages.get("/search")
@needs("viewer")
def search() -> str:
    text = request.args.get("q", "").strip()
    with office().desk() as desk:
        found = entities.search(desk, text, [], MOST_FOUND) if text else []
    return render_template("search.html", text=text, found=found, most=MOST_FOUND, kinds=list(PRODUCTION))


@pages.get("/duplicates")
@needs("viewer")
def duplicates() -> str:
    kind = request.args.get("kind", "people")
    pairs = office().for_the_night(f"duplicates {kind}", lambda: office().workspace.duplicates(kind))
    with office().desk() as desk:
        shown = entities.described(
            desk, [{"iri": pair[side]} for pair in pairs[:MOST_PAIRS] for side in ("one", "other")]
        )
    descriptions = {row["iri"]: row["description"] for row in shown}
    return render_template(
        "duplicates.html", kind=kind, kinds=list(PRODUCTION), pairs=pairs, most=MOST_PAIRS, descriptions=descriptions
    )


@pages.get("/entity")
@needs("viewer")
def entity() -> str:
    iri, text = request.args.get("iri", ""), request.args.get("q", "").strip()
    with office().desk() as desk:
        found = entities.find(desk, iri) or abort(404, f"Neither VIVO nor any source has {iri}.")
        inputs = inputs_of(desk.site.shapes, desk.site.shapes.kinds[found["kind"]])
        return render_template(
            "entity.html",
            entity=found,
            story=explain(desk, iri),
            profile_url=None if found["proposed"] else _profile_url(desk, iri),
            changes=desk.db.rows(
                "select change, type, status from change_states where iri = $iri order by turn", iri=iri
            ),
            relatives=entities.relatives(desk, iri),
            written=entities.written(desk, iri),
            fields=[name for name in inputs if name != KEY],
            text=text,
            twins=_twins(desk, found, text),
        )


def _profile_url(desk: LoadedDesk, iri: str) -> str:
    production = desk.site.config.production
    if production.kind == "vivo" and production.url:
        return f"{production.url.rstrip('/')}/individual?{urlencode({'uri': iri})}"
    return iri


def _twins(desk: LoadedDesk, found: Row, text: str) -> list[Row]:
    others = entities.search(desk, text, [found["kind"]], 10) if text else []
    return [other for other in others if other["iri"] != found["iri"] and not other["proposed"]]


def _workspace() -> Workspace:
    return Workspace(office().folders.root, who=g.caller.name)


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
