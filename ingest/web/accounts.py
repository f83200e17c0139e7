"""Who may use the desk: accounts and API tokens, in `state/access.sqlite`."""

import hashlib
import secrets
import sqlite3
import time
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import Enum
from pathlib import Path
from typing import Any

from werkzeug.security import check_password_hash, generate_password_hash

from ingest.errors import IngestError, UsageError, suggestion
from ingest.state.database import now
from ingest.web.settings import ROLES

Row = dict[str, Any]

FORMAT_VERSION = 1
SHORTEST_PASSWORD = 12
ATTEMPTS_PER_NAME, ATTEMPTS_PER_ADDRESS, ATTEMPT_MINUTES = 5, 50, 15
CALLS_PER_MINUTE = 600

# A session lasts while it holds its account's `stamp`. An account without a password is for a sign-on proxy.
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


class TooOften(IngestError):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class LastAdministrator(UsageError):
    pass


class Keep(Enum):
    """Whom a change must leave, as a condition on the administrators."""

    NOBODY = "0"
    ADMINISTRATOR = "1"
    ADMINISTRATOR_WITH_PASSWORD = "password is not null"


class Accounts:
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
    def _alone(self) -> Iterator[sqlite3.Connection]:
        """Nobody else writes between a check and the change that rests on it."""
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

    def add(self, name: str, role: str, password: str | None) -> None:
        row = (_checked(name), checked_role(role), None if password is None else _hashed_password(password))
        with self._alone() as connection:
            if taken := _namesake(connection, "accounts", name):
                raise UsageError(f'There is an account "{taken}" already, and it was left as it is.')
            connection.execute("insert into accounts values (?, ?, ?, ?, ?)", (*row, _new_stamp(), now()))
            connection.execute("delete from attempts where name = ?", [name])

    def namesake(self, name: str) -> str | None:
        """The account that keeps this name from being added."""
        with self._connected() as connection:
            return _namesake(connection, "accounts", name)

    def set_password(self, name: str, password: str) -> None:
        """Ends the account's sessions, and lifts a stop after failed attempts."""
        update = "update accounts set password = ?, stamp = ? where name = ?"
        self._rows(update, _hashed_password(password), _new_stamp(), self.get(name)["name"])
        self._rows("delete from attempts where name = ?", name)

    def set_role(self, name: str, role: str, keep: Keep = Keep.ADMINISTRATOR) -> None:
        """Ends the account's sessions."""
        row = (checked_role(role), _new_stamp(), self.get(name)["name"])
        with self._keeping(keep, name) as connection:
            connection.execute("update accounts set role = ?, stamp = ? where name = ?", row)

    def remove(self, name: str, keep: Keep = Keep.ADMINISTRATOR) -> None:
        with self._keeping(keep, name) as connection:
            if not connection.execute("delete from accounts where name = ?", [name]).rowcount:
                raise UsageError(f'There is no account "{name}".')

    @contextmanager
    def _keeping(self, keep: Keep, name: str) -> Iterator[sqlite3.Connection]:
        """Takes back a change that leaves no such administrator, where there was one."""
        anyone = f"select exists (select 1 from accounts where role = 'administrator' and {keep.value})"
        with self._alone() as connection:
            (before,) = connection.execute(anyone).fetchone()
            yield connection
            if before and not connection.execute(anyone).fetchone()[0]:
                raise LastAdministrator(
                    f"{name} is the last administrator who can sign in. Make someone else an administrator first."
                )

    def sign_in(self, name: str, password: str, address: str) -> Row | None:
        self._count_attempt(name, address)
        account = self.find(name)
        if not account or not account["password"]:
            generate_password_hash(password)  # takes as long as a check, so that the delay does not give names away
            return None
        if not check_password_hash(account["password"], password):
            return None
        self._rows("delete from attempts where name = ?", name)
        return account

    def _count_attempt(self, name: str, address: str) -> None:
        """An attempt counts before it is checked, so that many at once gain nothing."""
        self._rows("delete from attempts where at < ?", time.time() - ATTEMPT_MINUTES * 60)
        if not self._changed(
            f"""insert into attempts select ?1, ?2, ?3
            where (select count(*) from attempts where name = ?1) < {ATTEMPTS_PER_NAME}
                and (select count(*) from attempts where address = ?2) < {ATTEMPTS_PER_ADDRESS}""",
            name,
            address,
            time.time(),
        ):
            raise TooOften(f"Too many failed attempts. Try again in {ATTEMPT_MINUTES} minutes.", ATTEMPT_MINUTES * 60)

    def sign_out(self, name: str) -> None:
        self._rows("update accounts set stamp = ? where name = ?", _new_stamp(), name)

    def tokens(self) -> list[Row]:
        return self._rows("select name, per_minute, calls, last_used, made from tokens order by name")

    def make_token(self, name: str, per_minute: int = CALLS_PER_MINUTE) -> str:
        """Returns the token. Only its hash is kept."""
        if not 1 <= per_minute <= 1_000_000:
            raise UsageError("A token's limit is from 1 to 1,000,000 calls a minute.")
        token = "vi_" + secrets.token_urlsafe(32)
        row = (_checked(name), _hashed(token), per_minute, now())
        with self._alone() as connection:
            if taken := _namesake(connection, "tokens", name):
                raise UsageError(f'There is a token "{taken}" already. Revoke it first, or choose another name.')
            connection.execute("insert into tokens (name, hash, per_minute, made) values (?, ?, ?, ?)", row)
        return token

    def revoke(self, name: str) -> None:
        if not self._changed("delete from tokens where name = ?", name):
            raise UsageError(f'There is no token "{name}".')

    def use_token(self, token: str) -> str | None:
        """Counts a call, and returns the token's name."""
        minute, second = divmod(int(time.time()), 60)
        with self._connected() as connection:
            connection.execute(
                """update tokens set calls = calls + 1, last_used = ?1, minute = ?2,
                calls_in_minute = case when minute = ?2 then calls_in_minute + 1 else 1 end where hash = ?3""",
                (now(), minute, _hashed(token)),
            )
            row = connection.execute("select * from tokens where hash = ?", [_hashed(token)]).fetchone()
        if row and row["calls_in_minute"] > row["per_minute"]:
            raise TooOften(f"This token may make {row['per_minute']:,} calls a minute.", 60 - second)
        return str(row["name"]) if row else None


def checked_role(role: str) -> str:
    if role not in ROLES:
        raise UsageError(f'There is no role "{role}". {suggestion(role, ROLES)}')
    return role


def _hashed_password(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise UsageError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return generate_password_hash(password)


def _new_stamp() -> str:
    return secrets.token_hex(16)


def _namesake(connection: sqlite3.Connection, table: str, name: str) -> str | None:
    """SQLite's `nocase` knows only the letters of English."""

    def folded(text: str) -> str:
        return unicodedata.normalize("NFKC", text).casefold()

    names = [row["name"] for row in connection.execute(f"select name from {table} order by name <> ?", [name])]
    return next((taken for taken in names if folded(taken) == folded(name)), None)


def _checked(name: str) -> str:
    if not name or name != name.strip() or not name.isprintable() or len(name) > 100:
        raise UsageError("A name has 1 to 100 characters, and no space at either end.")
    return name


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
