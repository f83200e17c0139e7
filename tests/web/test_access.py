import io
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from support import Site

from ingest.web import accounts

PASSWORD = "correct horse battery"
ROLES = (None, "viewer", "curator", "administrator")
OPEN = {"GET /sign-in", "POST /sign-in", "GET /openapi.json", "GET /reconcile", "POST /reconcile", "GET /static/1"}
OPEN |= {"GET /token/1/reconcile", "POST /token/1/reconcile"}
READING_BY_POST = {"POST /query", "POST /sparql", "POST /validate/1", "POST /sign-out", "POST /password"}


@pytest.fixture
def empty(tmp_path):
    return Site(tmp_path / "site")


def least_role(route):
    if route in OPEN:
        return None
    if " /access" in route or route == "POST /nightly":
        return "administrator"
    return "viewer" if route.startswith("GET") or route in READING_BY_POST else "curator"


def routes(app):
    for rule in app.url_map.iter_rules():
        path = re.sub("<[^>]+>", "1", re.sub(r"<any[^>]+>", "type", rule.rule))
        yield from (f"{method} {path}" for method in sorted(rule.methods - {"HEAD", "OPTIONS"}))


@pytest.mark.parametrize("role", ROLES)
def test_every_route_against_each_role(empty, visit, role, monkeypatch):
    visitor = visit(empty)
    monkeypatch.setattr(visitor.state.jobs, "start", lambda *_: 1)
    visitor.state.accounts.add("ines", role or "administrator", PASSWORD)
    if role:
        assert visitor.post("/sign-in", name="Ines", password=PASSWORD).status_code == 303
    for route in sorted(routes(visitor.app), key=lambda route: route == "POST /sign-out"):
        method, path = route.split()
        reply = visitor.get(path) if method == "GET" else visitor.post(path)
        refused = reply.status_code in (401, 403) or (reply.location or "").startswith("/sign-in")
        expected = ROLES.index(role) < ROLES.index(least_role(route)) or path.startswith("/token/")
        assert reply.status_code < 500
        assert refused == expected or route in ("POST /sign-in", "POST /sign-out"), route
    assert visitor.get("/").location.startswith("/sign-in")
    assert visitor.get("/reconcile?queries={}").status_code == 401


def test_other_sites_get_nothing_from_a_desk_on_loopback(reader):
    foreign = {"Origin": "https://other.example"}
    assert reader.get("/", headers={"Host": "other.example:8000"}).status_code == 400
    assert reader.get("/", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
    assert reader.another(REMOTE_ADDR="192.0.2.1").get("/").status_code == 403
    for path in ("/sparql?query=ASK{}", "/reconcile?queries={}", "/reconcile/suggest/entity?prefix=t"):
        assert reader.get(path, headers=foreign).status_code == 403
    for route in routes(reader.app):
        method, path = route.split()
        if method == "POST" and not re.search("sparql|reconcile|validate", path):
            assert reader.post(path, csrf="guess").status_code == 403
            assert reader.post(path, headers=foreign).status_code == 403
    assert "frame-ancestors 'none'" in reader.get("/").headers["Content-Security-Policy"]


def test_without_accounts_only_the_printed_address_lets_one_in(empty, visit):
    other = visit(empty)
    key = other.state.key
    other.client.delete_cookie(other.app.config["SESSION_COOKIE_NAME"])
    assert "needs its key" in other.words("/", key="guess")[0]
    for route in set(routes(other.app)) - OPEN:
        method, path = route.split()
        reply = other.get(path) if method == "GET" else other.post(path)
        assert reply.status_code == 401 or reply.location.startswith("/sign-in"), route
    assert "printed will do" in other.get("/reconcile?queries={}").json["error"]
    assert other.get(f"/?key={key}").location == "/"
    assert other.get("/access").status_code == 200
    other.state.key = "after a restart"
    assert other.get("/access").location.startswith("/sign-in")


def test_the_key_is_a_token_on_this_computer_until_there_are_accounts(empty, visit):
    visitor = visit(empty)
    path = f"/token/{visitor.state.key}/reconcile/suggest/type"
    program = visitor.app.test_client()
    assert program.get(path).status_code == 200
    assert program.get(path, headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
    visitor.state.accounts.add("ines", "viewer", None)
    assert program.get(path).status_code == 401


def test_signing_in_is_limited_and_stays_on_the_site(empty, visit):
    visitor = visit(empty)
    visitor.state.accounts.add("ines", "curator", PASSWORD)
    assert visitor.post("/sign-in?next=//other.example", name="ines", password=PASSWORD).location == "/"
    guesser = visitor.another()
    statuses = [guesser.post("/sign-in", name="ines", password=word).status_code for word in [*"abcde", PASSWORD]]
    assert statuses == [401] * 5 + [429]
    assert PASSWORD.encode() not in visitor.state.accounts.path.read_bytes()
    visitor.state.accounts.set_role("ines", "viewer")
    assert visitor.get("/").status_code == 303


def test_failures_behind_the_proxy_count_against_their_own_address(empty, visit, monkeypatch):
    monkeypatch.setattr(accounts, "ATTEMPTS_PER_ADDRESS", 1)
    visitor = visit(empty, proxy="192.0.2.7")
    visitor.state.accounts.add("ines", "viewer", PASSWORD)

    def sign_in(through, forwarded, password):
        caller, headers = visitor.another(REMOTE_ADDR=through), {"X-Forwarded-For": forwarded}
        return caller.post("/sign-in", headers, name="ines", password=password).status_code

    assert [sign_in("192.0.2.7", f"{claimed}, 192.0.2.1", "wrong") for claimed in "ab"] == [401, 429]
    assert [sign_in("192.0.2.3", claimed, "wrong") for claimed in "ab"] == [401, 429]
    assert sign_in("192.0.2.7", "192.0.2.2", PASSWORD) == 303


def test_only_the_proxy_is_believed(empty, visit):
    visitor = visit(empty, user_header="X-Remote-User", proxy="192.0.2.7")
    visitor.state.accounts.add("ines", "viewer", None)
    proxy = visitor.another(REMOTE_ADDR="192.0.2.7")
    asked = [(proxy, "ines"), (proxy, "omar"), (proxy, ""), (visitor, "ines")]
    assert [who.get("/", headers={"X-Remote-User": name}).status_code for who, name in asked] == [200, 403, 401, 401]


def test_tokens_are_counted_limited_and_kept_to_their_workspace(empty, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(accounts.time, "time", lambda: 1_800_000_010)
    visitor, neighbour = visit(empty), visit(Site(tmp_path / "neighbour"))
    visitor.state.accounts.add("ines", "viewer", None)
    token = empty.run("token", "refine", "--per-minute", 3).strip()
    path, bearer = "/reconcile/suggest/type", {"Authorization": f"Bearer {token}", "Origin": "https://other.example"}
    assert visitor.get(path, headers=bearer).status_code == visitor.get(path, auth=("any", token)).status_code == 200
    assert (
        visitor.get(f"/token/{token}/reconcile").json["preview"]["url"].startswith(f"http://localhost/token/{token}/")
    )
    assert visitor.get(path, headers=bearer).headers["Retry-After"] == "50"
    assert visitor.get("/changes", headers=bearer).status_code == 303
    assert neighbour.get(path, headers=bearer).status_code == 401
    assert re.search(r"refine +3 +4 ", empty.run("token"))
    empty.run("token", "refine", "--revoke")
    assert visitor.get(path, headers=bearer).status_code == 401


def test_the_commands_refuse_what_is_unsafe(empty, monkeypatch):
    assert "--url" in empty.run("serve", "--host", "0.0.0.0", expect=2)
    assert "unencrypted" in empty.run("serve", "--url", "http://ingest.example.edu", expect=2)
    assert "needs accounts" in empty.run("serve", "--url", "https://ingest.example.edu", expect=2)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"short\n{PASSWORD}\n"))
    assert "at least 12" in empty.run("account", "ines", expect=2)
    empty.run("account", "ines")
    assert re.search("ines +curator +password", empty.run("account"))
    with closing(sqlite3.connect(empty.folder / "state" / "access.sqlite")) as connection:
        connection.execute("pragma user_version = 99")
    assert "Upgrade" in empty.run("account", expect=1)


def test_serve_answers_on_loopback_and_stops_cleanly(empty):
    arguments = [sys.executable, "-m", "ingest", "-C", empty.folder, "serve", "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            entrance, url, port = re.search(r"((http://127.0.0.1:(\d+))/\?key=\S+)", server.stdout.readline()).groups()
            with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(url) as stranger:
                assert b"needs its key" in stranger.read()
            with build_opener(ProxyHandler({}), HTTPCookieProcessor()).open(entrance) as owner:
                assert b"No night has run" in owner.read()
            assert "Try another --port" in empty.run("serve", "--port", port, expect=1)
        finally:
            server.terminate()
    assert server.returncode == 0
