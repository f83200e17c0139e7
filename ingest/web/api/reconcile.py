"""The Reconciliation Service API, version 0.2."""

from collections.abc import Mapping
from importlib.metadata import version
from typing import Annotated, Any, Literal

from flask import Blueprint, abort, g, render_template, request
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from ingest.errors import UsageError, suggestion
from ingest.review.browsing.reconciler import PROPERTIES, NameQuery
from ingest.terms import VIVO
from ingest.web.access import ANYONE, base_url, needs, require
from ingest.web.server_state import server_state
from ingest.web.wording import field_name
from ingest.workspace import Row

interface = Blueprint("api_reconcile", __name__)

TYPES = {"people": "Person", "organizations": "Organization", "journals": "Journal"}
BATCH_SIZE = 50
SUGGESTIONS = 10
Text = Annotated[str, Field(max_length=1000)]
PROPERTY_NAMES = {name: field_name(name) for names in PROPERTIES.values() for name in names}


class Entity(BaseModel):
    id: Text


Value = Text | bool | int | float | Entity


class Property(BaseModel):
    pid: str
    v: Value | list[Value]

    def text(self) -> str:
        """Of several values, the first counts."""
        value = next(iter(self.v), "") if isinstance(self.v, list) else self.v
        return value.id if isinstance(value, Entity) else str(value)


class Query(BaseModel):
    query: Text = ""
    type: str | list[str] | None = None
    limit: int = Field(10, ge=1)
    properties: list[Property] = []
    type_strict: Literal["any", "should", "all"] | None = None

    def name_query(self) -> NameQuery:
        kinds = ([self.type] if isinstance(self.type, str) and self.type else self.type) or TYPES
        if "query" not in self.model_fields_set and not self.properties:
            raise UsageError("Each query needs `query` or `properties`.")
        for kind in set(kinds) - set(TYPES):
            raise UsageError(f'There is no type "{kind}". {suggestion(kind, TYPES)}')
        properties = {item.pid: item.text() for item in self.properties if item.pid in PROPERTY_NAMES}
        return NameQuery(self.query.strip(), tuple(dict.fromkeys(kinds)), properties, self.limit)


BATCH = TypeAdapter(dict[str, Query])


@interface.url_value_preprocessor
def take_token(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    """OpenRefine can be given only an address, so the service also answers under /token/TOKEN."""
    g.token = (values or {}).pop("token", None)


@interface.route("/reconcile", methods=["GET", "POST"])
@needs(ANYONE)
def service() -> dict[str, Any]:
    if "queries" not in request.values:
        return _manifest()
    require("viewer")
    try:
        batch = BATCH.validate_json(request.values["queries"])
    except ValidationError as error:
        first = error.errors()[0]
        raise UsageError(f"{'.'.join(map(str, ('queries', *first['loc'])))}: {first['msg']}") from error
    if len(batch) > BATCH_SIZE:
        abort(413, f"A batch holds at most {BATCH_SIZE} queries.")
    queries = [query.name_query() for query in batch.values()]
    with server_state().session() as session:
        found = session.reconciler.candidates(queries)
    return {key: {"result": [_candidate(row) for row in rows]} for key, rows in zip(batch, found, strict=True)}


def _candidate(row: Row) -> dict[str, Any]:
    evidence = row["evidence"]["fields"] if row["evidence"] else []
    return {
        "id": row["iri"],
        "name": row["name"],
        "description": " · ".join(filter(None, [row["description"], row["proposed"] and "not yet in VIVO"])),
        "type": [{"id": row["kind"], "name": TYPES[row["kind"]]}],
        "score": row["score"],
        "match": row["is_match"],
        "features": [
            {"id": item["field"], "value": item["weight"]} for item in evidence if item.get("weight") is not None
        ],
    }


def _manifest() -> dict[str, Any]:
    url = base_url() + request.path
    return {
        "versions": ["0.2"],
        "name": "VIVO people, organizations and journals",
        "serviceVersion": version("vivo-ingest"),
        "identifierSpace": server_state().namespace,
        "schemaSpace": VIVO,
        "defaultTypes": _named(TYPES),
        "batchSize": BATCH_SIZE,
        "view": {"url": base_url() + "/entity?iri={{id}}"},
        "preview": {"url": url + "/preview?id={{id}}", "width": 420, "height": 200},
        "suggest": {
            what: {"service_url": url, "service_path": f"/suggest/{what}"} for what in ("entity", "type", "property")
        },
    }


def _named(names: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"id": key, "name": name} for key, name in names.items()]


@interface.get("/reconcile/suggest/<any(entity, type, property):what>")
@needs("viewer")
def suggest(what: str) -> dict[str, Any]:
    prefix, skip = request.args.get("prefix", ""), min(max(request.args.get("cursor", 0, int), 0), 10**6)
    if what != "entity":
        choices = _named(TYPES if what == "type" else PROPERTY_NAMES)
        return {"result": [item for item in choices if prefix.lower() in " ".join(item.values()).lower()][skip:]}
    kinds = [kind for kind in request.args.getlist("type") if kind in TYPES] or list(TYPES)
    with server_state().session() as session:
        found = session.entities.search(prefix, kinds, SUGGESTIONS, skip)
    return {
        "result": [
            {
                "id": row["iri"],
                "name": row["name"],
                "description": row["description"],
                "notable": _named({row["kind"]: TYPES[row["kind"]]}),
            }
            for row in found
        ]
    }


@interface.get("/reconcile/preview")
@needs("viewer")
def preview() -> str:
    with server_state().session() as session:
        entity = session.entities.find(request.args.get("id", "")) or abort(404, "There is no such entity.")
        return render_template("preview.html", entity=entity, values=session.entities.profile(entity["iri"]))
