"""Where queries find staging. It imports little, since each query to `/sparql` starts a process."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ingest.errors import UsageError


@dataclass(frozen=True)
class Place:
    """The folder of an Oxigraph store or, for an external store, of the workspace that names it."""

    folder: Path
    external: bool = False


def is_external(config_file: Path) -> bool:
    return staging_section(config_file) is not None


def staging_section(config_file: Path) -> Any:
    """Unchecked. Checking the whole file takes the shapes, which a query has no other need of."""
    try:
        return tomllib.loads(config_file.read_text(encoding="utf-8-sig")).get("staging")
    except ValueError as error:
        raise UsageError(f"{config_file} is not valid TOML in UTF-8: {error}.") from error
