"""Checks and cleans one record, for a source's entry form."""

from typing import Any

from flask import Blueprint, abort, request

from ingest.web.access import needs
from ingest.web.office import office

interface = Blueprint("api_validate", __name__)

MOST_COLUMNS = 500


@interface.post("/validate/<source>")
@needs("viewer")
def validate(source: str) -> dict[str, Any]:
    record = request.get_json(force=True, silent=True)
    if not isinstance(record, dict) or any(isinstance(value, dict) for value in record.values()):
        abort(400, 'Send one record as a JSON object of columns and values, such as {"id": "7", "email": "..."}.')
    if len(record) > MOST_COLUMNS:
        abort(413, f"A record has at most {MOST_COLUMNS} columns.")
    return office().workspace.validate(source, record)
