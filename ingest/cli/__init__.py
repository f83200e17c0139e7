"""The command `vivo-ingest`."""

import errno
import gc
import os
import sqlite3
import sys

from ingest.cli import asking, identities, operating, quality, reviewing, serving, tools  # noqa: F401  each adds its commands
from ingest.cli.app import app
from ingest.errors import IngestError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]  # cron has no locale
    gc.set_threshold(100_000)  # rows are many small lists in no cycle, and the default searches them again and again
    status = run(sys.argv[1:])
    gc.freeze()  # spares the search for cycles at exit, which takes a tenth of a second
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Returns the exit status. Expected failures end in one message; VIVO_INGEST_DEBUG=1 shows their traceback."""
    try:
        app(arguments, prog_name="vivo-ingest")
    except SystemExit as end:
        return int(end.code or 0)
    except Exception as error:
        failure = _as_expected(error)
        if failure is None or os.environ.get("VIVO_INGEST_DEBUG"):
            raise
        print(failure, file=sys.stderr)
        return failure.exit_status
    return 0


def _as_expected(error: Exception) -> IngestError | None:
    if isinstance(error, IngestError):
        return error
    text = str(error)
    if any(sign in text for sign in (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "disk is full")):
        return IngestError(
            "The disk is full. The last night and all verdicts are intact. Free some space and run the command again."
        )
    if type(error).__name__ == "OutOfMemoryException":
        return IngestError(f"Could not go on: raise `memory` in ingest.toml. {text.splitlines()[0]}")
    if isinstance(error, OSError | sqlite3.OperationalError) or type(error).__name__ == "IOException":
        return IngestError(f"Could not go on: {text}")
    return None
