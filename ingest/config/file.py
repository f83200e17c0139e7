"""`ingest.toml` as it is written. Checking it takes the shapes, which quick commands have no other need of."""

import re
import tomllib
from pathlib import Path
from typing import Any

from ingest.errors import UsageError


def unchecked_settings(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        hint = " Put a path with backslashes in single quotes." if re.search("hex|scape", str(error)) else ""
        raise UsageError(f"{path} is not valid TOML in UTF-8: {error}.{hint}") from error
