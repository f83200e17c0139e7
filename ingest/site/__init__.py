"""What every stage may need to know about the institution."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # `status` needs this package's folders.py, and must not wait for these
    from ingest.config.model import Config
    from ingest.model.shapes.model import Shapes


@dataclass(frozen=True)
class Site:
    config: "Config"
    shapes: "Shapes"
    iri_key: str
    models: Path | None = None  # weights that the site has trained
