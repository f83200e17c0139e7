"""The SQLite file in `state/`: all that several processes may write at once, and which night is current."""

import datetime
import getpass
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ingest.errors import IngestError

FORMAT_VERSION = 2


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unknown"


class Database:
    """Opens a connection for each use, so that threads and processes can share one of these."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        version = self.value("pragma user_version")
        if version > FORMAT_VERSION:
            raise IngestError(
                f"{path.parent} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade vivo-ingest."
            )
        if version == 0:
            self._create()
        elif version < FORMAT_VERSION:
            self._migrate()

    def _migrate(self) -> None:
        from ingest.state.migrations import to_format_2

        with self.transaction() as connection:
            if connection.execute("pragma user_version").fetchone()[0] == 1:  # unless another command was quicker
                to_format_2(self.path.parent, connection)
                connection.execute("pragma user_version = 2")

    def _create(self) -> None:
        self.value("pragma journal_mode = wal")
        with self.transaction() as connection:
            for statement in (Path(__file__).parent / "schema.sql").read_text(encoding="utf-8").split(";\n"):
                connection.execute(statement)
            connection.execute("insert or ignore into secrets values ('iri_key', ?)", [secrets.token_hex(16)])
            connection.execute(f"pragma user_version = {FORMAT_VERSION}")

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        connection = sqlite3.connect(self.path, timeout=60, isolation_level=None)
        try:
            yield connection
        finally:
            connection.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as connection, connection:
            connection.execute("begin immediate")
            yield connection

    def tuples(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self._connected() as connection:
            return connection.execute(sql, parameters).fetchall()

    def rows(self, sql: str, *parameters: object) -> list[dict[str, Any]]:
        with self._connected() as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        found = self.tuples(sql, *parameters)
        return found[0][0] if found else None
