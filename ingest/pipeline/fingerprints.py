"""Tells whether something cached still holds."""

import hashlib
from functools import cache
from pathlib import Path

import duckdb

PACKAGE = Path(__file__).parent.parent


def fingerprint(*facts: object) -> str:
    """Changes with the facts, and with an upgrade, after which nothing cached can be trusted."""
    return hashlib.sha256(repr((facts, _release())).encode()).hexdigest()[:24]


@cache
def _release() -> object:
    code = [path for path in sorted(PACKAGE.rglob("*")) if path.suffix in (".py", ".sql")]
    return duckdb.__version__, [(path.name, path.stat().st_mtime_ns) for path in code]
