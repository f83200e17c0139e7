"""What every stage may need to know about the institution."""

from dataclasses import dataclass
from pathlib import Path

from ingest.config.model import Config
from ingest.shapes.model import Shapes


@dataclass(frozen=True)
class Site:
    config: Config
    shapes: Shapes
    iri_key: str
    models: Path | None = None  # weights that the site has trained
