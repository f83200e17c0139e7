import io
import sqlite3
from contextlib import closing

import pytest
from support import Site
from werkzeug.security import generate_password_hash

from ingest.web import accounts as accounts_module
from ingest.web.accounts import Accounts

OLD, NEW = "correct horse battery", "staple and paper clip"
AS_INES = {"X-Remote-User": "ines"}


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(
        accounts_module, "generate_password_hash", lambda word: generate_password_hash(word, "pbkdf2:sha256:1")
    )


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


@pytest.fixture
def accounts(site):
    made = Accounts(site.folder / "state")
    for name, role in (("ines", "administrator"), ("carla", "viewer"), ("émile", "curator")):
        made.add(name, role, OLD)
    return made


@pytest.fixture
def ines(site, accounts, visit):
    return signed_in(visit(site), "ines")


@pytest.fixture
def account(site, monkeypatch):
    def run(*arguments, expect=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(NEW + "\n"))
        return site.run("account", *arguments, expect=expect)

    return run


def signed_in(visitor, name):
    other = visitor.another()
    assert other.post("/sign-in", name=name, password=OLD).status_code == 303
    return other


def state(accounts, name):
    return accounts.get(name)["role"], [word for word in (OLD, NEW) if accounts.sign_in(name, word, "")]


def test_on_the_page_a_password_and_a_role_change_apart(ines, accounts):
    carla = signed_in(ines, "carla")
    assert ines.post("/access/password", name="carla", password=NEW, role="curator").status_code == 303
    assert state(accounts, "carla") == ("viewer", [NEW])
    assert carla.get("/").location.startswith("/sign-in")
    assert ines.post("/access/role", name="carla", role="curator", password=OLD).status_code == 303
    assert state(accounts, "carla") == ("curator", [NEW])
    for name, password in (("carla", ""), ("carla", "short"), ("nobody", NEW), ("Ines", NEW)):
        assert ines.post("/access/password", name=name, password=password).status_code == 400
    assert ines.post("/access/role", name="nobody", role="viewer").status_code == 400
    assert state(accounts, "ines") == ("administrator", [OLD]) and not accounts.find("nobody")


def test_by_command_a_password_and_a_role_change_apart(account, accounts):
    account("carla")
    assert state(accounts, "carla") == ("viewer", [NEW])
    account("émile", "--role", "viewer", "--no-password")
    assert state(accounts, "émile") == ("viewer", [OLD])
    account("émile", "--role", "curator", "--no-password")
    assert "add --no-password" in account("émile", "--role", "viewer", expect=2)
    assert state(accounts, "émile") == ("curator", [OLD])


def test_a_name_that_exists_is_not_added_again(ines, account, accounts):
    for name in ("carla", "Carla", "ÉMILE"):
        reply = ines.post("/access/accounts", name=name, role="administrator", password=NEW)
        assert reply.status_code == 400 and "already" in ines.said(reply)
        assert "already" in account(name, "--role", "administrator", expect=2)
    assert "already" in account("Carla", expect=2)
    assert "already" in account("Carla", "--role", "curator", "--no-password", expect=2)
    assert [state(accounts, name) for name in ("carla", "émile")] == [("viewer", [OLD]), ("curator", [OLD])]
    assert ines.post("/access/accounts", name="omar", role="viewer").status_code == 400
    assert len(accounts.listed()) == 3
    assert [ines.post("/access/tokens", name=name).status_code for name in ("forms", "Forms")] == [200, 400]


def test_the_page_keeps_an_administrator_who_can_sign_in(ines, accounts):
    accounts.add("proxied", "administrator", None)
    for reply in (ines.post("/access/role", name="INES", role="curator"), ines.post("/access/remove", name="ines")):
        assert reply.status_code == 400 and "last administrator" in ines.said(reply)
    assert ines.get("/access").status_code == 200
    ines.post("/access/role", name="carla", role="administrator")
    assert ines.post("/access/role", name="ines", role="curator").location == "/"
    assert accounts.get("ines")["role"] == "curator"


def test_the_first_account_on_the_page_is_an_administrators(site, visit):
    visitor = visit(site)
    assert "no accounts yet" in visitor.words("/password")[0]
    replies = [
        visitor.post("/access/accounts", name="ines", role=r, password=OLD) for r in ("curator", "administrator")
    ]
    assert [reply.status_code for reply in replies] == [400, 303]
    assert signed_in(visitor, "ines").get("/access").status_code == 200


def test_the_command_gives_up_the_last_administrator_only_by_force(account, accounts):
    for options in (["--remove"], ["--role", "viewer", "--no-password"]):
        assert "last administrator" in account("ines", *options, expect=2)
    assert state(accounts, "ines") == ("administrator", [OLD])
    account("ines", "--remove", "--force")
    account("carla", "--remove")
    assert [row["name"] for row in accounts.listed()] == ["émile"]


def test_changing_ones_password_ends_the_other_sessions(ines, accounts):
    here, elsewhere = signed_in(ines, "carla"), signed_in(ines, "carla")
    for present, new, again in (("wrong", NEW, NEW), (OLD, NEW, OLD), (OLD, "short", "short")):
        assert here.post("/password", present=present, password=new, again=again).status_code == 400
    assert state(accounts, "carla") == ("viewer", [OLD]) and elsewhere.get("/").status_code == 200
    assert here.post("/password", name="ines", present=OLD, password=NEW, again=NEW).status_code == 303
    assert [state(accounts, name) for name in ("carla", "ines")] == [("viewer", [NEW]), ("administrator", [OLD])]
    assert [visitor.get("/").status_code for visitor in (here, elsewhere, ines)] == [200, 303, 200]


def test_a_wrong_present_password_counts_as_a_failed_sign_in(ines):
    carla = signed_in(ines, "carla")
    replies = [carla.post("/password", present=word, password=NEW, again=NEW) for word in [*"abcde", OLD]]
    assert [reply.status_code for reply in replies] == [400] * 5 + [429]
    assert ines.another().post("/sign-in", name="carla", password=OLD).status_code == 429
    ines.post("/access/password", name="carla", password=NEW)
    assert ines.another().post("/sign-in", name="carla", password=NEW).status_code == 303


def test_neither_a_token_nor_single_sign_on_changes_a_password(site, accounts, visit):
    change = {"present": OLD, "password": NEW, "again": NEW}
    bearer = {"Authorization": f"Bearer {accounts.make_token('ines')}"}
    assert visit(site).post("/password", bearer, **change).location.startswith("/sign-in")
    visitor = visit(site, user_header="X-Remote-User")
    assert all('type="password"' not in visitor.get(path, headers=AS_INES).text for path in ("/password", "/access"))
    assert visitor.post("/password", AS_INES, **change).status_code == 400
    assert visitor.post("/access/password", AS_INES, name="carla", password=NEW).status_code == 400
    assert state(accounts, "ines") == ("administrator", [OLD])
    assert visitor.post("/access/accounts", AS_INES, name="omar", role="administrator").status_code == 303
    assert visitor.post("/access/remove", AS_INES, name="ines").status_code == 303
    assert not accounts.find("ines")


def test_stored_names_that_differ_only_in_case_stay_two_accounts(accounts, account):
    with closing(sqlite3.connect(accounts.path)) as connection, connection:
        connection.execute("insert into accounts values ('Émile', 'viewer', null, 'stamp', '2026-01-01')")
    account("Émile")
    assert [state(accounts, name) for name in ("Émile", "émile")] == [("viewer", [NEW]), ("curator", [OLD])]
