import gzip
import logging
import threading
import traceback
from base64 import b64encode

import pytest
from pydantic import ValidationError

from ingest.config.harvest import Harvest
from ingest.errors import InputError
from ingest.sources.harvest import client, mistakes

TOKEN = "sesame-0123456789"


def test_repeats_with_growing_waits_and_obeys_retry_after(site, in_turn, waits):
    answers = in_turn(
        (500, "", {"Retry-After": 999}), None, (429, "", {"Retry-After": 30}), (200, "[1]", {"Retry-After": 99})
    )
    (page,) = site(answers, "json").harvest()
    assert (page.read_text(), waits) == ("[1]", [0, 1, 2, 30])


def test_gives_up_after_the_retries(site):
    source = site(lambda _: (503, "<h1>Down</h1>"), "json", retries=2)
    with pytest.raises(InputError, match=r"HTTP 503.*Down.*3 times"):
        source.harvest()
    assert len(source.server.requests) == 3


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((429, "", {"Retry-After": 7200}), "wait 7,200 seconds"),
        ((429, "", {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "more than `max_wait`"),
        ((429, {"error": "Plan upgrade required"}), "Plan upgrade"),
        ((403, "blocked"), "Check the credentials"),
    ],
)
def test_does_not_repeat_what_cannot_succeed(site, answer, message):
    source = site(lambda _: answer, "json")
    with pytest.raises(InputError, match=message):
        source.harvest()
    assert len(source.server.requests) == 1


def test_a_cut_off_reply_is_asked_for_again(site, in_turn):
    (page,) = site(in_turn((200, "id\n1\n", {"Content-Length": 99}), "id\n1\n2\n"), "table").harvest()
    assert page.read_text() == "id\n1\n2\n"


def test_a_silent_service_times_out(site):
    over = threading.Event()
    with pytest.raises(InputError, match="timed out"):
        site(lambda _: over.wait(10) and None, "json", timeout=0.05, retries=0).harvest()
    over.set()


@pytest.mark.parametrize("status", [200, 302])
def test_the_size_limit_counts_unpacked_bytes(site, monkeypatch, status):
    monkeypatch.setattr(client, "MAX_REPLY_BYTES", 1 << 20)
    answer = (status, gzip.compress(b" " * (2 << 20)), {"Content-Encoding": "gzip", "Location": "/"})
    with pytest.raises(InputError, match="limit of 1 MB"):
        site(lambda _: answer, "json").harvest()


def test_keeps_the_rate_and_slows_to_what_the_service_allows(site, in_turn, waits):
    slower = {"x-rate-limit-limit": 1, "x-rate-limit-interval": "2s"}
    answers = in_turn("[1]", (200, "[2]", slower), "[3]", "[]")
    site(answers, "json", paging="page", items="@", rate=4).harvest()
    assert waits == [0, 0.25, 0.25, 2]


def test_sends_each_kind_of_credential(site, monkeypatch):
    monkeypatch.setenv("KEY", TOKEN)
    monkeypatch.setenv("WHO", "Żaneta")
    for settings, header, value in [
        ({"token_env": "KEY"}, "Authorization", f"Bearer {TOKEN}"),
        ({"token_env": "KEY", "token_header": "api-key"}, "api-key", TOKEN),
        (
            {"user_env": "WHO", "password_env": "KEY"},
            "Authorization",
            f"Basic {b64encode(f'Żaneta:{TOKEN}'.encode()).decode()}",
        ),
    ]:
        source = site(lambda _: "[]", "json", email="vivo@example.edu", **settings)
        source.harvest()
        assert source.server.requests[0].headers[header] == value
        assert "mailto:vivo@example.edu" in source.server.requests[0].headers["User-Agent"]


@pytest.mark.parametrize("status", [200, 400, 401, 429])
def test_a_secret_that_the_service_echoes_reaches_no_file_log_or_error(site, in_turn, monkeypatch, caplog, status):
    monkeypatch.setenv("KEY", TOKEN)
    caplog.set_level(logging.DEBUG)
    found = f"<eSearchResult><Count>1</Count><Id>1</Id><Echo>{TOKEN}</Echo></eSearchResult>"
    source = site(
        in_turn(found, (status, f"<a><ERROR>bad key {TOKEN}</ERROR></a>")), "pubmed", query="x", token_env="KEY"
    )
    with pytest.raises(InputError, match=r"bad key \*\*\*") as caught:
        source.harvest()
    saved = [path.read_bytes() for path in source.folder.rglob("*") if path.is_file()]
    files = [(gzip.decompress(each) if each[:1] == b"\x1f" else each).decode() for each in saved]
    assert source.asked("api_key")[0] == TOKEN
    assert TOKEN not in "".join([caplog.text, *traceback.format_exception(caught.value), *files])


@pytest.mark.parametrize(("value", "message"), [("", "KEY is not set"), ("two\nlines", "KEY holds characters")])
def test_a_missing_or_broken_secret_is_named(site, monkeypatch, value, message):
    monkeypatch.setenv("KEY", value)
    with pytest.raises(InputError, match=message):
        site(lambda _: "[]", "json", token_env="KEY").harvest()


def test_redirects_and_links_to_another_server_are_not_followed(site, serve):
    other = serve(lambda _: "[]")
    for answer in [(302, "", {"Location": other.url}), (200, "[1]", {"Link": f'<{other.url}>; rel="next"'})]:
        with pytest.raises(InputError, match="not followed"):
            site(lambda _, answer=answer: answer, "json", paging="link", items="@").harvest()
    assert not other.requests


def test_endless_redirects_stop(site):
    with pytest.raises(InputError, match="redirects more than"):
        site(lambda _: (301, "", {"Location": "/again"}), "json").harvest()


@pytest.mark.parametrize(
    "settings",
    [
        {"url": "https://me:secret@example.edu/"},
        {"url": "http://example.edu/", "token_env": "KEY"},
        {"token_env": "not-a-variable"},
        {"user_env": "WHO"},
        {"paging": "page"},
        {"unlisted": "retract", "may_lack": 1},
    ],
)
def test_unsafe_or_half_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        Harvest(**settings)


@pytest.mark.parametrize(
    ("format", "settings", "message"),
    [
        ("crossref", {}, "Say what to fetch"),
        ("crossref", {"institution": "Fenland University"}, "is not a ROR id"),
        ("openalex", {"parameters": {"corpus": "all"}}, "Say what to fetch"),
        ("pubmed", {"institution": ["Fenland University", " "]}, "institution: it is blank"),
        ("nih-reporter", {"parameters": {"org_names": []}}, "parameters.org_names: it is blank"),
        ("nih-reporter", {"institution": "A", "parameters": {"org_names_exact_match": "B"}}, "would be lost"),
        ("nsf-awards", {"query": "moss", "parameters": {"keyword": "fen"}}, "would be lost"),
        ("oai-pmh", {}, "url is missing"),
        ("nih-reporter", {"query": "moss"}, "no such search"),
        ("crossref", {"parameters": {"filter": "type:book"}}, "parameters.filter: give it as query"),
        ("datacite", {"parameters": {"query": "moss"}}, "parameters.query: give it as query"),
        ("nsf-awards", {"query": "moss", "unlisted": "retract"}, "unlisted: it has no effect on NSF"),
        ("pubmed", {"query": "moss", "paid_plan": True}, "paid_plan: it has no effect"),
        ("ris", {"service": "pubmed", "query": "moss"}, "does not send"),
    ],
)
def test_mistakes_are_named(format, settings, message):
    assert message in " ".join(mistakes(format, Harvest(**settings)))
