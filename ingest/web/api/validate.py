"""Checks and cleans one record, for a source's entry form."""

from typing import Any

from flask import Blueprint, abort, request
from pydantic import TypeAdapter, ValidationError

from ingest.web.access import needs
from ingest.web.server_state import server_state

interface = Blueprint("api_validate", __name__)

MOST_COLUMNS = 500
Cell = str | int | float | bool
RECORD = TypeAdapter(dict[str, Cell | list[Cell] | None])


@interface.post("/validate/<source>")
@needs("viewer")
def validate(source: str) -> dict[str, Any]:
    try:
        record = RECORD.validate_json(request.get_data())
    except ValidationError:
        abort(400, 'Send one record as a JSON object of columns and values, such as {"id": "7", "email": "..."}.')
    if len(record) > MOST_COLUMNS:
        abort(413, f"A record has at most {MOST_COLUMNS} columns.")
    return server_state().workspace.validate(source, record)
