"""The review desk's accounts, API tokens and sign-in attempts, in `state/access.sqlite`.

Passwords and tokens arrive here already hashed. `ingest.web.accounts` does that, and sets the limits.
"""

import secrets
import sqlite3
import time
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import Enum
from pathlib import Path
from typing import Any

from ingest.errors import IngestError, UsageError
from ingest.state.database import now

Row = dict[str, Any]

FORMAT_VERSION = 1

# A session's cookie carries its account's `stamp`, so a new stamp ends all of that account's sessions.
# An account without a password is for a sign-on proxy.
SCHEMA = f"""
    create table if not exists secrets (name text primary key, value text not null);
    create table if not exists accounts (
        name text primary key collate nocase, role text not null, password text,
        stamp text not null, made text not null);
    create table if not exists attempts (name text not null collate nocase, address text not null, at real not null);
    create table if not exists tokens (
        name text primary key, hash text not null unique, per_minute integer not null, made text not null,
        calls integer not null default 0, last_used text, minute integer, calls_in_minute integer);
    insert or ignore into secrets values ('sessions', lower(hex(randomblob(32))));
    pragma user_version = {FORMAT_VERSION};"""


class LastAdministrator(UsageError):
    pass


class Keep(Enum):
    """Who must remain after a change to the accounts. Each value is an SQL condition on the administrators."""

    NOBODY = "0"
    ADMINISTRATOR = "1"
    ADMINISTRATOR_WITH_PASSWORD = "password is not null"


class AccountStore:
    def __init__(self, state: Path) -> None:
        state.mkdir(exist_ok=True, mode=0o700)
        self.path = state / "access.sqlite"
        self.path.touch(mode=0o600)
        with self._connected() as connection:
            (version,) = connection.execute("pragma user_version").fetchone()
            if version > FORMAT_VERSION:
                raise IngestError(
                    f"{self.path} has format version {version}, from a later release. Upgrade vivo-ingest."
                )
            if version == 0:
                connection.executescript(SCHEMA)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
            connection.row_factory = sqlite3.Row
            yield connection

    @contextmanager
    def _write_locked(self) -> Iterator[sqlite3.Connection]:
        """A transaction in which nobody else can write between a check and the change that depends on it."""
        with self._connected() as connection:
            connection.execute("begin immediate")
            yield connection

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        with self._connected() as connection:
            return [dict(row) for row in connection.execute(sql, parameters)]

    def _changed(self, sql: str, *parameters: object) -> bool:
        """Whether it touched a row. `returning` needs SQLite 3.35, which long-lived server systems lack."""
        with self._connected() as connection:
            return connection.execute(sql, parameters).rowcount > 0

    def session_key(self) -> str:
        return str(self._rows("select value from secrets where name = 'sessions'")[0]["value"])

    def listed(self) -> list[Row]:
        return self._rows(
            """select name, role, case when password is null then 'sign-on proxy' else 'password' end as signs_in, made
            from accounts order by name"""
        )

    def find(self, name: str) -> Row | None:
        return next(iter(self._rows("select * from accounts where name = ?", name)), None)

    def get(self, name: str) -> Row:
        if not (account := self.find(name)):
            raise UsageError(f'There is no account "{name}".')
        return account

    def insert_account(self, name: str, role: str, password_hash: str | None) -> None:
        with self._write_locked() as connection:
            if taken := _namesake(connection, "accounts", name):
                raise UsageError(f'There is an account "{taken}" already, and it was left as it is.')
            row = (name, role, password_hash, _new_stamp(), now())
            connection.execute("insert into accounts values (?, ?, ?, ?, ?)", row)
            connection.execute("delete from attempts where name = ?", [name])

    def namesake(self, name: str) -> str | None:
        """The existing account whose name differs from this one at most in letter case or Unicode form."""
        with self._connected() as connection:
            return _namesake(connection, "accounts", name)

    def update_password(self, name: str, password_hash: str) -> None:
        """Ends the account's sessions."""
        update = "update accounts set password = ?, stamp = ? where name = ?"
        self._rows(update, password_hash, _new_stamp(), self.get(name)["name"])

    def update_role(self, name: str, role: str, keep: Keep) -> None:
        """Ends the account's sessions."""
        row = (role, _new_stamp(), self.get(name)["name"])
        with self._keeping(keep, name) as connection:
            connection.execute("update accounts set role = ?, stamp = ? where name = ?", row)

    def remove(self, name: str, keep: Keep = Keep.ADMINISTRATOR) -> None:
        with self._keeping(keep, name) as connection:
            if not connection.execute("delete from accounts where name = ?", [name]).rowcount:
                raise UsageError(f'There is no account "{name}".')

    @contextmanager
    def _keeping(self, keep: Keep, name: str) -> Iterator[sqlite3.Connection]:
        """A transaction that is rolled back if it takes away the last administrator who fits `keep`."""
        anyone = f"select exists (select 1 from accounts where role = 'administrator' and {keep.value})"
        with self._write_locked() as connection:
            (before,) = connection.execute(anyone).fetchone()
            yield connection
            if before and not connection.execute(anyone).fetchone()[0]:
                raise LastAdministrator(
                    f"{name} is the last administrator who can sign in. Make someone else an administrator first."
                )

    def add_attempt(self, name: str, address: str, *, per_name: int, per_address: int, seconds: int) -> bool:
        """Records an attempt to sign in. Returns False instead if the last `seconds` have reached either limit."""
        self._rows("delete from attempts where at < ?", time.time() - seconds)
        return self._changed(
            """insert into attempts select ?1, ?2, ?3
            where (select count(*) from attempts where name = ?1) < ?4
                and (select count(*) from attempts where address = ?2) < ?5""",
            name,
            address,
            time.time(),
            per_name,
            per_address,
        )

    def clear_attempts(self, name: str) -> None:
        self._rows("delete from attempts where name = ?", name)

    def sign_out(self, name: str) -> None:
        self._rows("update accounts set stamp = ? where name = ?", _new_stamp(), name)

    def tokens(self) -> list[Row]:
        return self._rows("select name, per_minute, calls, last_used, made from tokens order by name")

    def insert_token(self, name: str, token_hash: str, per_minute: int) -> None:
        with self._write_locked() as connection:
            if taken := _namesake(connection, "tokens", name):
                raise UsageError(f'There is a token "{taken}" already. Revoke it first, or choose another name.')
            row = (name, token_hash, per_minute, now())
            connection.execute("insert into tokens (name, hash, per_minute, made) values (?, ?, ?, ?)", row)

    def revoke(self, name: str) -> None:
        if not self._changed("delete from tokens where name = ?", name):
            raise UsageError(f'There is no token "{name}".')

    def count_call(self, token_hash: str, minute: int) -> Row | None:
        """Counts a call in this minute of Unix time, and returns the token's row. An unknown token has none."""
        with self._connected() as connection:
            connection.execute(
                """update tokens set calls = calls + 1, last_used = ?1, minute = ?2,
                calls_in_minute = case when minute = ?2 then calls_in_minute + 1 else 1 end where hash = ?3""",
                (now(), minute, token_hash),
            )
            row = connection.execute("select * from tokens where hash = ?", [token_hash]).fetchone()
        return dict(row) if row else None


def _new_stamp() -> str:
    return secrets.token_hex(16)


def _namesake(connection: sqlite3.Connection, table: str, name: str) -> str | None:
    """Compares in Python, since SQLite's `nocase` folds only ASCII letters."""

    def folded(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold()

    names = [row["name"] for row in connection.execute(f"select name from {table} order by name <> ?", [name])]
    return next((taken for taken in names if folded(taken) == folded(name)), None)
