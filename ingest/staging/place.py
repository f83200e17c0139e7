"""Where queries find staging. It imports little, since each query to `/sparql` starts a process."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ingest.config.file import unchecked_settings


@dataclass(frozen=True)
class Place:
    """The folder of an Oxigraph store or, for an external store, of the workspace that names it."""

    folder: Path
    external: bool = False


def is_external(config_file: Path) -> bool:
    return staging_section(config_file) is not None


def staging_section(config_file: Path) -> Any:
    return unchecked_settings(config_file).get("staging")
