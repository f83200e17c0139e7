"""The OpenAPI description of the interfaces."""

import tomllib
from importlib.metadata import version
from pathlib import Path
from typing import Any

from flask import Blueprint

from ingest.web.access import ANYONE, base_url, needs

interface = Blueprint("api_describing", __name__)


@interface.get("/openapi.json")
@needs(ANYONE)
def openapi() -> dict[str, Any]:
    description = tomllib.loads((Path(__file__).parent / "openapi.toml").read_text(encoding="utf-8"))
    description["info"]["version"] = version("vivo-ingest")
    return description | {"servers": [{"url": base_url()}]}
