"""Who may use the review desk: the rules for names, passwords, sign-in attempts and API tokens."""

import hashlib
import secrets
import time

from werkzeug.security import check_password_hash, generate_password_hash

from ingest.errors import IngestError, UsageError, suggestion
from ingest.state.accounts import AccountStore, Keep, LastAdministrator, Row
from ingest.web.settings import ROLES

__all__ = ["CALLS_PER_MINUTE", "SHORTEST_PASSWORD", "Accounts", "Keep", "LastAdministrator", "TooOften", "checked_role"]

SHORTEST_PASSWORD = 12
ATTEMPTS_PER_NAME, ATTEMPTS_PER_ADDRESS, ATTEMPT_MINUTES = 5, 50, 15
CALLS_PER_MINUTE = 600


class TooOften(IngestError):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds


class Accounts(AccountStore):
    """Checks and hashes what goes into the store, and limits how often it is tried."""

    def add(self, name: str, role: str, password: str | None) -> None:
        name, role = _checked(name), checked_role(role)
        self.insert_account(name, role, None if password is None else _hashed_password(password))

    def set_password(self, name: str, password: str) -> None:
        """Ends the account's sessions, and forgets its failed attempts to sign in."""
        self.update_password(name, _hashed_password(password))
        self.clear_attempts(name)

    def set_role(self, name: str, role: str, keep: Keep = Keep.ADMINISTRATOR) -> None:
        """Ends the account's sessions."""
        self.update_role(name, checked_role(role), keep)

    def sign_in(self, name: str, password: str, address: str) -> Row | None:
        self._count_attempt(name, address)
        account = self.find(name)
        if not account or not account["password"]:
            generate_password_hash(password)  # takes as long as a check, so that the delay does not give names away
            return None
        if not check_password_hash(account["password"], password):
            return None
        self.clear_attempts(name)
        return account

    def _count_attempt(self, name: str, address: str) -> None:
        """An attempt is counted before its password is checked, so that parallel attempts cannot pass the limit."""
        seconds = ATTEMPT_MINUTES * 60
        if not self.add_attempt(
            name, address, per_name=ATTEMPTS_PER_NAME, per_address=ATTEMPTS_PER_ADDRESS, seconds=seconds
        ):
            raise TooOften(f"Too many failed attempts. Try again in {ATTEMPT_MINUTES} minutes.", seconds)

    def make_token(self, name: str, per_minute: int = CALLS_PER_MINUTE) -> str:
        """Returns the token. Only its hash is kept."""
        if not 1 <= per_minute <= 1_000_000:
            raise UsageError("A token's limit is from 1 to 1,000,000 calls a minute.")
        token = "vi_" + secrets.token_urlsafe(32)
        self.insert_token(_checked(name), _hashed(token), per_minute)
        return token

    def use_token(self, token: str) -> str | None:
        """Counts a call, and returns the token's name."""
        minute, second = divmod(int(time.time()), 60)
        row = self.count_call(_hashed(token), minute)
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


def _checked(name: str) -> str:
    if not name or name != name.strip() or not name.isprintable() or len(name) > 100:
        raise UsageError("A name has 1 to 100 characters, and no space at either end.")
    return name


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
