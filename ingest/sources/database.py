"""Fetches an SQL query's result, from any database that SQLAlchemy has a driver for, as a Parquet table of text."""

import datetime
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy
from sqlalchemy.exc import ArgumentError, NoSuchModuleError, SQLAlchemyError

from ingest.errors import InputError

BATCH_ROWS = 10_000
CONNECT_SECONDS = 30
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET = re.compile(r"(?i)(?:\bpwd|password)=([^;&]+)")


def fetch_query(url: str, query: str, target: Path) -> None:
    """Commits nothing. A failed fetch leaves `target` as it was."""
    partial = target.with_name(target.name + ".partial")
    try:
        with _connection(url) as connection:
            result = connection.execution_options(stream_results=True, no_parameters=True).exec_driver_sql(query)
            schema = _schema(list(result.keys()) if result.returns_rows else [])
            target.parent.mkdir(parents=True, exist_ok=True)
            with pq.ParquetWriter(partial, schema) as writer:
                for rows in result.partitions(BATCH_ROWS):
                    columns = [list(map(_text, column)) for column in zip(*rows, strict=True)]
                    writer.write_batch(pa.record_batch(columns, schema=schema))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def reach(url: str) -> str:
    """Logs in, and says which database answered."""
    with _connection(url) as connection:
        version = ".".join(map(str, connection.dialect.server_version_info or ()))
        return f"{connection.dialect.name} {version} at {_address(connection.engine.url)}"


@contextmanager
def _connection(written: str) -> Iterator[sqlalchemy.Connection]:
    """Errors are raised without their causes, which may quote the password."""
    url = _parsed(written)
    try:
        with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **_settings(url)).connect() as connection:
            yield connection
    except (ImportError, NoSuchModuleError) as error:
        raise InputError(f"The driver for {url.drivername} is not installed ({error}). Install it with pip.") from None
    except (SQLAlchemyError, UnicodeError) as error:
        reason = f"The database {_address(url)} failed: {' '.join(str(getattr(error, 'orig', error)).split())}"
        for secret in sorted(_secrets(url), key=len, reverse=True):
            reason = reason.replace(secret, "***")
        raise InputError(reason) from None


def _parsed(written: str) -> sqlalchemy.URL:
    if unset := [name for name in _VARIABLE.findall(written) if name not in os.environ]:
        raise InputError(f"The database URL needs the environment variable {unset[0]}, which is not set.")
    try:
        return sqlalchemy.make_url(_VARIABLE.sub(lambda found: quote(os.environ[found[1]], safe=""), written))
    except (ArgumentError, ValueError):
        raise InputError("The database URL has the wrong form. Write it as postgresql://user:${NAME}@host/db") from None


def _settings(url: sqlalchemy.URL) -> dict[str, Any]:
    """Read-only where the driver can be told so. SQLite would otherwise also make a file that is missing."""
    if url.get_backend_name() == "sqlite" and url.database and "uri" not in url.query:
        address = Path(url.database).resolve().as_uri()
        return {"creator": lambda: sqlite3.connect(f"{address}?mode=ro", uri=True)}
    if url.get_backend_name() == "postgresql" and url.get_driver_name().startswith("psycopg"):
        timeout = url.query.get("connect_timeout", CONNECT_SECONDS)
        return {"connect_args": {"connect_timeout": timeout}, "execution_options": {"postgresql_readonly": True}}
    return {}


def _address(url: sqlalchemy.URL) -> str:
    """A password with a bare @ in it spills into the host."""
    host = (url.host or "").rpartition("@")[2] + (f":{url.port}" if url.port else "")
    return "/".join(filter(None, [host, url.database])) or url.drivername


def _secrets(url: sqlalchemy.URL) -> set[str]:
    options = "&".join(f"{name}={value}" for name, value in url.query.items())
    spilled = (url.host or "").rpartition("@")[0]
    given = {url.password, spilled, url.query.get("password"), *_SECRET.findall(options)}
    return {form for secret in given if secret for form in (str(secret), quote(str(secret), safe=""))}


def _schema(names: list[str]) -> pa.Schema:
    if not names:
        raise InputError("The query returns no table. It has to be a SELECT.")
    name, count = Counter(name.lower() for name in names).most_common(1)[0]
    if count > 1:
        raise InputError(f'The query returns {count} columns called "{name}". Rename them with AS.')
    return pa.schema([(name, pa.string()) for name in names])


def _text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | Decimal):
        return _number(Decimal(str(value)))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return "|".join(_text(item) or "" for item in value)
    if isinstance(value, bytes | memoryview):
        return value.hex()
    return str(value)


def _number(number: Decimal) -> str | None:
    if not number.is_finite():
        return None
    whole, _, fraction = f"{number:f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".")
