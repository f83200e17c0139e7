"""The analyst's page: named queries, free SPARQL and downloads."""

import json
import re
from typing import Any

from flask import Blueprint, Response, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import HTTPException

from ingest.staging.queries import named_queries
from ingest.web.access import needs
from ingest.web.api.sparql import run_limited
from ingest.web.server_state import server_state

pages = Blueprint("query", __name__)

ROWS_SHOWN = 200
STARTER = """SELECT ?person ?name WHERE {
  ?person a vivo:FacultyMember ;
    rdfs:label ?name .
}
ORDER BY ?name
LIMIT 100"""
# Each format on offer, and the one that is used in its place when the result is a graph.
DOWNLOADS = {"csv": "nt", "tsv": "nt", "json": "nt", "xml": "xml", "nt": "nt", "ttl": "ttl"}


@pages.route("/query", methods=["GET", "POST"])
@needs("viewer")
def query() -> ResponseReturnValue:
    with server_state().session():  # raises NoNight while there is nothing to query
        named = named_queries(server_state().folders.root / "sparql")
    name = request.args.get("name", "")
    text = request.form.get("query") or named.get(name, STARTER)
    variables = re.findall(r"(?i)VALUES\s+\?(\w+)\s*\{\s*(?:UNDEF|\"[^\"]*\")\s*\}", text)
    values = {variable: request.form.get(f"set-{variable}", "").strip() for variable in variables}
    outcome: dict[str, Any] = {}
    if request.method == "POST":
        given, chosen = MultiDict({"query": text}), {variable: value for variable, value in values.items() if value}
        try:
            if format := request.form.get("download"):
                return _download(given, chosen, format, name if name in named else "result")
            outcome = _shown(*run_limited(given, "json", "nt", chosen))
        except HTTPException as error:
            outcome = {"error": error.description}
    return render_template("query.html", named=named, name=name, text=text, values=values, outcome=outcome)


def _download(given: "MultiDict[str, str]", values: dict[str, str], format: str, name: str) -> Response:
    graph_format = DOWNLOADS.get(format) or abort(400, f"The format is one of: {', '.join(DOWNLOADS)}.")
    body, is_graph = run_limited(given, format, graph_format, values)
    reply = Response(body, mimetype="application/octet-stream")
    safe_name = re.sub(r"[^A-Za-z0-9-]", "_", name)
    reply.headers.set(
        "Content-Disposition", "attachment", filename=f"{safe_name}.{graph_format if is_graph else format}"
    )
    return reply


def _shown(body: bytes, is_graph: bool) -> dict[str, Any]:
    if is_graph:
        triples = body.decode().splitlines()
        return {"count": len(triples), "triples": triples[:ROWS_SHOWN]}
    result = json.loads(body)
    if "boolean" in result:
        return {
            "count": 1,
            "columns": ["answer"],
            "rows": [{"answer": {"value": "yes" if result["boolean"] else "no"}}],
        }
    rows = result["results"]["bindings"]
    return {"count": len(rows), "columns": result["head"]["vars"], "rows": rows[:ROWS_SHOWN]}
