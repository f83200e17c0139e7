import os
import re
import shutil
import threading
from contextlib import ExitStack, closing

import pytest
from bs4 import BeautifulSoup
from support import JOBS, STAFF, UNITS, WORKS, Site

from ingest.web.app import create_app
from ingest.web.server import Server
from ingest.web.server_state import ServerState
from ingest.web.settings import Settings
from ingest.workspace import Workspace

MARKUP = "<img src=x onerror=alert(1)><script>alert(1)</script>"
MORE_STAFF = """3,Jianhui,Tao,FacultyMember,Asst Prof,jh@example.edu,555-0103
4,Jianmei,Tao,FacultyMember,Asst Prof,jm@example.edu,555-0104
"""
MORE_JOBS = "J3,3,CHE,Lecturer,2020,\nJ4,4,CHE,Lecturer,2021,\n"
PAPERS = f"""id,title,authors,affiliations,venue,issn,year,doi
W1,Carbon storage by mosses in drained fens,"Quaye, Mirela|Brandt, Ilse",,Field Notes,1234-5679,2021,10.5555/w1
W2,Humic acids in cold water,"Tao, J",Chemistry {MARKUP},Field Notes,1234-5679,2024,10.5555/w2
"""


@pytest.fixture(scope="session")
def morning_site(tmp_path_factory):
    """Pending: a rename, two like titles, a phone, a hire with markup, a paper, a conflict and an author in doubt."""
    site = Site(tmp_path_factory.mktemp("morning"), units=UNITS, staff=STAFF + MORE_STAFF, jobs=JOBS + MORE_JOBS)
    site.feed(works=WORKS).settle()
    card = f"<{site.iri('Quaye, Mirela')}> obo:ARG_2000028/vcard:hasTitle ?t . ?t vcard:title ?old"
    site.edit("?t vcard:title ?old", f'?t vcard:title "Dean {MARKUP}"@en-US', where=card)
    site.change("staff", "Lecturer", "Reader").change("staff", "Asst Prof", "Assistant Professor")
    site.change("staff", "Pell", "Pell-Ray").change("staff", "555-0103", "555-0130")
    hire = f"5,Ada,Lind,FacultyMember,javascript:alert(1),{MARKUP},\n6,Bo,Ek,FacultyMember,{MARKUP},,\n"
    site.change("staff", "3,Jianhui", hire + "3,Jianhui").feed(works=PAPERS).night()
    return site


@pytest.fixture
def morning(morning_site, tmp_path):
    return morning_site.copy(tmp_path / "morning")


class Visitor:
    """A browser without the browser: it keeps cookies, and sends the form token."""

    def __init__(self, app, **environ):
        self.app, self.state, self.client = app, app.extensions["server_state"], app.test_client()
        self.client.environ_base.update(environ)
        self.get = self.client.get
        self.get(f"/?key={self.state.key}")

    def page(self, path, **query):
        reply = self.get(path, query_string=query or None, follow_redirects=True)
        assert reply.status_code == 200, path
        return BeautifulSoup(reply.text, "lxml")

    def words(self, path, selector="main", **query):
        return [" ".join(tag.text.split()) for tag in self.page(path, **query).select(selector)]

    def post(self, path, headers=None, **form):
        with self.client.session_transaction() as session:
            token = session.setdefault("csrf", "token")
        return self.client.post(path, data={"csrf": token} | form, headers=headers)

    def said(self, reply):
        return re.sub(r"\s+", " ", BeautifulSoup(reply.text, "lxml").text)

    def another(self, **environ):
        return Visitor(self.app, **environ)


@pytest.fixture
def visit():
    with ExitStack() as stack:

        def start(site, **settings):
            state = stack.enter_context(closing(ServerState(Workspace(site.folder, who="ines"), Settings(**settings))))
            return Visitor(create_app(state))

        yield start


@pytest.fixture(scope="session")
def reader(morning_site, tmp_path_factory):
    """One server for all tests that decide nothing."""
    site = morning_site.copy(tmp_path_factory.mktemp("read") / "site")
    with closing(ServerState(Workspace(site.folder), Settings())) as state:
        yield Visitor(create_app(state))


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(site):
            server = stack.enter_context(closing(Server(Workspace(site.folder, who="ines"), Settings(port=0))))
            threading.Thread(target=server.run, daemon=True).start()
            return server

        yield start


@pytest.fixture
def page():
    """A page in the system's Chromium. Any script error, blocked resource or dialog fails the test."""
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page, trouble = playwright.chromium.launch(executable_path=chromium).new_page(), []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
        yield page
        assert not trouble
