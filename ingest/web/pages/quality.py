"""How good the sources' data is, and what their stewards should mend."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, render_template, request, send_file

from ingest.night.alerts import STAGES
from ingest.web.access import needs
from ingest.web.pages import forms
from ingest.web.server_state import server_state
from ingest.workspace import Row

pages = Blueprint("quality", __name__)

PAGE = 25
WIDTH, HEIGHT = 200, 80
FLOORS = (0.95, 0.9, 0.75, 0.5, 0)


@dataclass(frozen=True)
class Chart:
    """One metric over the nights. Its axis runs from `floor` to 1."""

    values: dict[int, float]

    @property
    def floor(self) -> float:
        return next(floor for floor in FLOORS if floor <= min(self.values.values()) or not floor)

    @property
    def points(self) -> list[tuple[float, float]]:
        step, scale = WIDTH / max(len(self.values) - 1, 1), HEIGHT / (1 - self.floor)
        from_last = enumerate(reversed(self.values.values()))
        return [(round(WIDTH - n * step, 1), round((1 - value) * scale, 1)) for n, value in from_last][::-1]


def _charts(measures: list[Row]) -> dict[str, Chart]:
    return {
        name: Chart({row["night"]: row[name] for row in measures if row["stage"] == stage and row[name] is not None})
        for name, stage in STAGES.items()
    }


def _quality() -> Row:
    """The report lists the overrides too, so it is made again when they change."""
    state = server_state()
    with state.session() as session:
        overrides = session.history.overrides_revision()
    return state.shared.cached_for_night(f"quality {overrides}", state.workspace.quality)


@pages.get("/quality")
@needs("viewer")
def quality() -> str:
    found = _quality()
    chosen = {name: request.args[name] for name in ("source", "rule", "steward") if request.args.get(name)}
    findings = [row for row in found["findings"] if chosen.items() <= row.items()]
    by_source = {
        audit["source"]: _charts([row for row in found["sources"] if row["source"] == audit["source"]])
        for audit in found["audit"]
    }
    return render_template(
        "quality.html",
        quality=found,
        chosen=chosen,
        charts=by_source.get(chosen.get("source")) or _charts(found["runs"]),
        by_source=by_source,
        findings=findings,
        page=forms.page_number(len(findings), PAGE),
        page_size=PAGE,
    )


@pages.get("/quality/feedback/<source>.csv")
@needs("viewer")
def feedback(source: str) -> Response:
    path = _quality()["feedback"].get(source) or abort(404, f"{source} has nothing to mend.")
    return send_file(path, mimetype="text/csv", as_attachment=True)
