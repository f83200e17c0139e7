"""The SPARQL 1.1 protocol."""

import json
import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import requests

from ingest.config.model import Production as Settings
from ingest.config.staging import Staging
from ingest.errors import UsageError
from ingest.production.base import Declined, Unreachable
from ingest.production.http import Connection, Denied, media_type, shown

T = TypeVar("T")
UNSPELLABLE = r'^_:|[\x00-\x20<>"{}|^`\\]'  # stores hold such nodes, but SPARQL has no way to write them
RESULTS = "application/sparql-results+json"
CUT_OFF = "production's answer was cut off"


class SparqlEndpoint:
    """No method waits to try again."""

    triple_types: tuple[str, ...] = ("application/n-triples", "text/plain")
    account = ("SPARQL_USER", "SPARQL_PASSWORD")  # in the environment

    def __init__(self, settings: Settings | Staging, folder: Path) -> None:
        self.query_url, self.update_url = self._addresses(settings)
        self.form: dict[str, str] = {}
        self.headers: dict[str, str] = {}
        self.connection = Connection(settings, folder, secrets=self._sign_in())

    def select(self, query: str) -> list[dict[str, str]]:
        """Each row's values as text."""
        reply = self._query(query, (RESULTS, "application/json"), accept=RESULTS)
        try:
            rows = json.loads(reply)["results"]["bindings"]
            return [{name: term["value"] for name, term in row.items()} for row in rows]
        except (ValueError, KeyError, TypeError):
            raise Unreachable(CUT_OFF.replace("production", self.connection.section)) from None

    def construct(self, query: str) -> bytes:
        return self._query(query, self.triple_types, accept=", ".join(self.triple_types))

    def update(self, request: str) -> None:
        reply = self._post(self.update_url, {"update": request}, {})
        if not self._accepted(reply):
            raise self._failure(reply)

    def _query(self, query: str, types: tuple[str, ...], accept: str) -> bytes:
        reply = self._post(self.query_url, {"query": query}, {"Accept": accept})
        if reply.status_code != 200 or media_type(reply) not in types:
            raise self._failure(reply)
        return reply.content

    def _post(self, url: str, form: dict[str, str], headers: dict[str, str]) -> requests.Response:
        return self.connection.post(url, self.form | form, self.headers | headers)

    def _addresses(self, settings: Settings | Staging) -> tuple[str, str]:
        assert settings.url
        return settings.url, settings.update_url or settings.url

    def _sign_in(self) -> list[str]:
        """Puts the credentials into `form` or `headers`, and returns what must never be shown."""
        user, password = map(os.environ.get, self.account)
        if not user and not password:
            return []
        if not user or not password:
            raise UsageError(f"Set both {' and '.join(self.account)} in the environment, or neither.")
        token = b64encode(os.fsencode(f"{user}:{password}")).decode()
        self.headers["Authorization"] = f"Basic {token}"
        return [token, password]

    def _accepted(self, reply: requests.Response) -> bool:
        """The protocol leaves the body open, and some stores send a page."""
        return reply.status_code < 300

    def _failure(self, reply: requests.Response) -> Unreachable | Declined:
        answer = f"{shown(reply.url)} answered {self.connection.gist(reply)}"
        if reply.status_code in (401, 403):
            return Denied(f"{answer}. Check {' and '.join(self.account)}, and that the store takes updates")
        if reply.status_code in (404, 405, 415):
            section = self.connection.section
            return Denied(f"{answer}, so the endpoint is not there. Check {section}.url and {section}.update_url")
        return self.connection.failure(reply)


def packed(items: Iterable[T], size: Callable[[T], int], room: int) -> Iterator[list[T]]:
    """Runs of items that fit the room together. One that is too large stands alone."""
    pack: list[T] = []
    used = 0
    for item in items:
        if (used := used + (needed := size(item))) > room and pack:
            yield pack
            pack, used = [], needed
        pack.append(item)
    if pack:
        yield pack
