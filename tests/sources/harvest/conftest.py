"""Loopback servers that stand in for the services. Every harvest here is given the address of one."""

import copy
import json
import shutil
import threading
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
import support

from ingest.config.harvest import Harvest
from ingest.sources.formats import FORMATS
from ingest.sources.harvest import client, consumed, dropped_ids, harvest, reach
from ingest.sources.record import Deleted, Record


class Handler(BaseHTTPRequestHandler):
    """`server.answer` gives a body, or a status, a body and perhaps headers. None drops the connection."""

    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        query = json.loads(sent) if sent.startswith("{") else dict(parse_qsl(sent or address.query))
        request = SimpleNamespace(path=unquote(address.path), query=query, headers=self.headers, line=self.path)
        self.server.requests.append(request)
        if (answer := self.server.answer(request)) is None:
            return
        status, body, headers = (*answer, {})[:3] if isinstance(answer, tuple) else (200, answer, {})
        body = json.dumps(body) if isinstance(body, dict | list) else body
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def waits(monkeypatch):
    """The pauses that a harvest asks for, on a clock that only they move."""
    pauses = []
    monkeypatch.setattr(client, "sleep", pauses.append)
    monkeypatch.setattr(client, "monotonic", lambda: sum(pauses))
    return pauses


@pytest.fixture
def serve(monkeypatch, waits):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(answer):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answer, server.requests, server.url = answer, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


class Site:
    """One harvested source. `records` is what its nights have taken in."""

    def __init__(self, server, folder, format, path="", **settings):
        self.server, self.folder, self.format = server, folder, format
        self.settings = {**settings, "url": server.url + path}
        self.today = date(2026, 3, 10)
        self.records = {}

    def harvest(self, ids=()):
        self.server.requests.clear()
        return harvest(self.format, Harvest(**self.settings), self.folder, ids, self.today)

    def dropped(self, ids=()):
        return dropped_ids(self.format, Harvest(**self.settings), self.folder, ids)

    def reach(self):
        return reach(self.format, Harvest(**self.settings))

    def night(self, ids=(), then_days=1):
        for page in self.harvest(ids):
            for item in FORMATS[self.format].read(page):
                if isinstance(item, Record) and not (item.extra and item.kind == "people"):
                    self.records[item.key] = item.fields
                elif isinstance(item, Deleted):
                    self.records.pop(item.key, None)
        consumed(self.folder)
        self.today += timedelta(days=then_days)
        return set(self.records)

    def asked(self, parameter):
        return [request.query[parameter] for request in self.server.requests if parameter in request.query]


@pytest.fixture
def site(serve, tmp_path):
    return lambda answer, format, **settings: Site(serve(answer), tmp_path / "harvest", format, **settings)


@pytest.fixture
def recorded(shared):
    return lambda name: (shared / "data/sources" / name).read_bytes()


@pytest.fixture
def in_turn():
    """Gives these answers one after another, and then the last one for ever."""

    def answers(*each):
        queue = list(each)
        return lambda _: queue.pop(0) if len(queue) > 1 else queue[0]

    return answers


class Nights(support.Site):
    """A workspace with one harvested source, `found`, driven through the command line."""

    def harvesting(self, server, format, path="", source="", **settings):
        self.server = server
        lines = [f"harvest.{key} = {toml(value)}" for key, value in settings.items()]
        lines += [f'harvest.url = "{server.url}{path}"', "harvest.retries = 0", f'format = "{format}"', source]
        self.settings[""] = "\n".join(["[sources.found]", *lines])
        return self.feed()

    def dropped(self):
        return {row["value"]: row["problem"] for row in self.sheet("problems") if row["field"] in ("ids", "ids_from")}

    def copy(self, folder):
        """The twin of CHECK_CACHE asks the same server, which cannot be copied."""
        twin = copy.copy(self)
        twin.folder = shutil.copytree(self.folder, folder)
        return twin

    def held(self):
        self.night(expect=3)
        return self.status["sources"]["found"]["held"]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(each)}" for key, each in value.items()) + "}"
    return json.dumps(value)


@pytest.fixture
def nights(serve, tmp_path):
    def make(answer, format, feeds=None, **settings):
        return Nights(tmp_path / "site", **feeds or {}).harvesting(serve(answer), format, **settings)

    return make
