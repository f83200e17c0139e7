"""The SPARQL 1.1 Protocol's query operation, on staging."""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import BoundedSemaphore

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from ingest.staging.queries import may_see_adds
from ingest.web.access import needs
from ingest.web.accounts import TooOften
from ingest.web.server_state import server_state

interface = Blueprint("api_sparql", __name__)

TABLE_TYPES = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/xml": "xml",
}
GRAPH_TYPES = {"text/turtle": "ttl", "application/n-triples": "nt", "application/rdf+xml": "xml", "text/plain": "nt"}
AT_ONCE = BoundedSemaphore(4)  # fewer than the server's threads, so that queries leave room for pages


@interface.route("/sparql", methods=["GET", "POST"])
@needs("viewer")
def sparql() -> ResponseReturnValue:
    given = MultiDict(request.values)
    if "update" in given or request.mimetype == "application/sparql-update":
        abort(403, "This endpoint is read-only.")
    if request.mimetype == "application/sparql-query":
        given.add("query", request.get_data(as_text=True))
    if not given and "text/html" in request.accept_mimetypes.values():
        return redirect(url_for("query.query"))
    if len(given.getlist("query")) != 1:
        abort(400, "Send one query, in the parameter `query` or as a body of type application/sparql-query.")
    table_type, graph_type = _accepted(TABLE_TYPES), _accepted(GRAPH_TYPES)
    body, is_graph = run_limited(given, TABLE_TYPES.get(table_type), GRAPH_TYPES.get(graph_type))
    return Response(body, mimetype=graph_type if is_graph else table_type, headers={"Vary": "Accept"})


def _accepted(types: Mapping[str, str]) -> str:
    return request.accept_mimetypes.best_match(types, "") if request.accept_mimetypes else next(iter(types))


def run_limited(
    given: "MultiDict[str, str]", table_format: str | None, graph_format: str | None, values: Mapping[str, str] = {}
) -> tuple[bytes, bool]:
    """Returns the result, and whether it is a graph. `given` has the protocol's parameters."""
    with_adds = may_see_adds(given["query"]) or "default-graph-uri" in given or "named-graph-uri" in given
    settings, store = server_state().settings, server_state().store(with_adds)
    task = {
        "store": str(store.folder),
        "external": store.external,
        "query": given["query"],
        "values": values,
        "default_graphs": given.getlist("default-graph-uri"),
        "named_graphs": given.getlist("named-graph-uri"),
        "table_format": table_format,
        "graph_format": graph_format,
        "most_bytes": int(settings.query_megabytes * 1e6),
        "seconds": settings.query_seconds,
    }
    with TemporaryDirectory(dir=server_state().folders.cache) as folder:
        out = Path(folder) / "result"
        outcome = json.loads(_ask_worker(json.dumps(task | {"out": str(out)}), settings.query_seconds))
        if outcome["status"] != 200:
            abort(outcome["status"], outcome["error"])
        return out.read_bytes(), outcome["is_graph"]


def _ask_worker(task: str, seconds: float) -> str:
    if not AT_ONCE.acquire(timeout=2):
        raise TooOften("Too many queries are running. Try again shortly.", 5)
    try:
        command = [sys.executable, "-P", "-m", "ingest.web.api.sparql_worker"]
        return subprocess.run(command, input=task, capture_output=True, text=True, timeout=seconds, check=True).stdout
    except subprocess.TimeoutExpired:
        abort(503, f"The query was stopped after {seconds:g} seconds. Narrow it, or use `vivo-ingest query`.")
    except subprocess.CalledProcessError:
        abort(503, "The query could not be finished. It may need too much memory, or be nested too deeply.")
    finally:
        AT_ONCE.release()
