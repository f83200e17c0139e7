"""Servers on loopback, and workspaces whose commands run against them. The benchmarks use these too."""

import json
import multiprocessing.forkserver
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from unittest import mock

import requests

KB2 = "http://vitro.mannlib.cornell.edu/default/vitro-kb-2"
NAMESPACE = "https://vivo.example.edu/individual/"
ACCOUNT = {"email": "root@example.edu", "password": "stand-in"}
ENVIRONMENT = {"VIVO_EMAIL": ACCOUNT["email"], "VIVO_PASSWORD": ACCOUNT["password"]}


@cache
def processes():
    """Each command is a process of its own, forked from one that has done the slow imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["live.warm", "live.rig"])
    folders = [str(Path(__file__).parent.parent), *sys.path]
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(folders)):
        multiprocessing.forkserver.ensure_running()
    return context


class Server:
    """What a test does to a store behind the product's back."""

    def __init__(self, settings, query_url, update_url, account, n_triples):
        self.settings, self.query_url, self.update_url = settings, query_url, update_url
        self.account, self.n_triples = account, n_triples

    def update(self, text):
        requests.post(self.update_url, data={"update": text, **self.account}, timeout=60).raise_for_status()

    def change(self, retract=(), add=(), graph=KB2):
        for verb, statements in (("DELETE", list(retract)), ("INSERT", list(add))):
            for start in range(0, len(statements), 4000):
                self.update(f"{verb} DATA {{ GRAPH <{graph}> {{ {' '.join(statements[start : start + 4000])} }} }}")

    def triples(self, graph=KB2):
        """The graph's statements, spelled as the store does."""
        return self.construct(f"CONSTRUCT {{ ?s ?p ?o }} WHERE {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}")

    def construct(self, text):
        query = {"query": text, **self.account}
        reply = requests.post(self.query_url, data=query, headers={"Accept": self.n_triples}, timeout=600)
        reply.raise_for_status()
        return set(reply.content.decode().split("\n")) - {""}

    def restore(self, triples=frozenset(), graph=KB2):
        now = self.triples(graph)
        self.change(now - triples, triples - now, graph)


class Oxigraph(Server):
    def __init__(self, url):
        settings = {"kind": "sparql", "url": f"{url}/query", "update_url": f"{url}/update"}
        super().__init__(settings, f"{url}/query", f"{url}/update", {}, "application/n-triples")


class StandIn(Server):
    def __init__(self, url):
        self.control = url.removesuffix("/vivo") + "/control"
        api = f"{url}/api/sparql"
        super().__init__({"kind": "vivo", "url": url}, f"{api}Query", f"{api}Update", ACCOUNT, "text/plain")

    @contextmanager
    def faults(self, update=(), query=()):
        """Queues a behaviour for each coming request, and afterwards uses up those that are left."""
        plans = {api: ",".join(plan) for api, plan in (("update", update), ("query", query)) if plan}
        requests.get(f"{self.control}/faults", params=plans, timeout=60).raise_for_status()
        try:
            yield
        finally:
            for url in [self.update_url] * len(update) + [self.query_url] * len(query):
                with suppress(requests.ConnectionError):
                    requests.post(url, timeout=60)


@contextmanager
def _running(*command):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def stand_in(shared, *files):
    with _running(shared / "tools" / "vivo-stand-in", "0", *files) as process:
        url = process.stdout.readline().strip()
        assert url, "the stand-in did not start"
        yield StandIn(url)


@contextmanager
def oxigraph():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = spare.getsockname()
    with _running(Path(sys.executable).with_name("oxigraph"), "serve", "--bind", f"127.0.0.1:{address[1]}") as process:
        while True:
            assert process.poll() is None, "oxigraph did not start"
            with suppress(ConnectionRefusedError), socket.create_connection(address):
                break
            time.sleep(0.05)
        yield Oxigraph(f"http://127.0.0.1:{address[1]}")


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


def _command(arguments, environment, output, before):
    from ingest.cli import main
    from ingest.production import base

    base.FIRST_PAUSE = 0.001
    for name in (*ENVIRONMENT, "SPARQL_USER", "SPARQL_PASSWORD"):
        os.environ.pop(name, None)
    os.environ.update(environment, TMPDIR=output)  # a killed command cannot tidy up
    tempfile.tempdir = output
    for descriptor, name in ((1, "out"), (2, "err")):
        os.dup2(os.open(Path(output, name), os.O_WRONLY), descriptor)
    sys.argv = ["vivo-ingest", *arguments]
    if before:
        before()
    main()


def point_at(config, production):
    """Replaces the [production] section of an ingest.toml."""
    others = re.sub(r"(?m)^\[production\]\n(\w.*\n)*", "", config.read_text(encoding="utf-8"))
    settings = "".join(f"{key} = {json.dumps(value)}\n" for key, value in production.items())
    config.write_text(f"{others}\n[production]\n{settings}", encoding="utf-8")


class Site:
    """A workspace in which each table is a source, named after its kind."""

    def __init__(self, folder, production):
        self.folder, self.production, self.kinds, self.environment = folder, dict(production), [], dict(ENVIRONMENT)
        folder.mkdir(exist_ok=True)
        self.configure()

    def configure(self, **production):
        self.production |= production
        lines = [f'namespace = "{NAMESPACE}"', 'iri_key = "pinned"']
        lines += [f'[sources.{kind}]\nkind = "{kind}"\npath = "{kind}.csv"\nlimit_share = 1' for kind in self.kinds]
        (self.folder / "ingest.toml").write_text("\n".join(lines), encoding="utf-8")
        point_at(self.folder / "ingest.toml", self.production)

    def feed(self, **tables):
        for kind, text in tables.items():
            (self.folder / f"{kind}.csv").write_text(text, encoding="utf-8")
        self.kinds = list(dict.fromkeys([*self.kinds, *tables]))
        self.configure()

    @contextmanager
    def started(self, *arguments, before=None):
        """Yields the process, which is killed if it outlasts the block. `last` then tells how it ended."""
        with tempfile.TemporaryDirectory() as output:
            files = [Path(output, name) for name in ("out", "err")]
            for file in files:
                file.touch()
            arguments = ["-C", str(self.folder), *arguments]
            process = processes().Process(target=_command, args=(arguments, self.environment, output, before))
            process.start()
            try:
                yield process
            finally:
                if process.is_alive():
                    process.kill()
                process.join()
                self.last = Outcome(process.exitcode, *(file.read_text(encoding="utf-8") for file in files))

    def attempt(self, *arguments, kill_after=None, before=None):
        with self.started(*arguments, before=before) as process:
            process.join(kill_after)
        assert "Traceback" not in self.last.err, self.last.err
        return self.last

    def run(self, *arguments, status=0):
        """Returns all that the command printed."""
        outcome = self.attempt(*arguments)
        assert outcome.status == status, outcome
        return outcome.out + outcome.err

    def plan(self, *options):
        self.run("nightly", *options)
        self.run("approve", "--all")

    def load(self, **tables):
        self.feed(**tables)
        self.plan()
        self.run("apply")

    def pending(self, name):
        return (self.folder / "pending" / name).read_text(encoding="utf-8").splitlines()

    def loose_ends(self):
        """Runs a night, and returns what it proposes, asks, or takes for an edit by hand."""
        self.run("nightly")
        tables = [row for name in ("questions.csv", "feedback.csv") for row in self.pending(name)[1:]]
        return self.pending("add.nt") + self.pending("retract.nt") + tables
