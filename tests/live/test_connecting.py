"""The first connection, and where the password may go."""

import socket
import threading
from base64 import b64encode
from urllib.parse import quote_plus

import pytest
import requests
from live.front import certificate_from_own_authority, in_front_of
from live.rig import Site

from ingest import UsageError
from ingest.config.model import Production
from ingest.production.http import Connection


def test_check_reaches_both_apis_and_changes_nothing(server, tmp_path):
    assert "takes queries and updates" in Site(tmp_path, server.settings).run("check")
    assert server.triples() == set()


def test_check_names_wrong_and_missing_credentials(vivo, tmp_path):
    site = Site(tmp_path, vivo.settings)
    site.environment["VIVO_PASSWORD"] = "wrong"
    assert "does not know this e-mail address and password" in site.run("check", status=1)
    site.environment.clear()
    assert "Set VIVO_EMAIL and VIVO_PASSWORD" in site.run("check", status=1)


def test_check_names_a_wrong_path(server, tmp_path):
    site = Site(tmp_path, server.settings | {"url": server.settings["url"] + "x"})
    assert "is not there. Check" in site.run("check", status=1)


def test_check_names_a_port_that_is_closed(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        site = Site(tmp_path, {"kind": "vivo", "url": f"http://127.0.0.1:{closed.getsockname()[1]}/vivo"})
        assert "cannot be reached (Connection refused)" in site.run("check", status=1)


def test_check_names_a_port_without_tls(tmp_path):
    def answer_as_tomcat_does():
        with listening.accept()[0] as connection:
            connection.recv(10_000)
            connection.sendall(b"HTTP/1.1 400 \r\n\r\n")

    with socket.create_server(("127.0.0.1", 0)) as listening:
        threading.Thread(target=answer_as_tomcat_does, daemon=True).start()
        site = Site(tmp_path, {"kind": "vivo", "url": f"https://127.0.0.1:{listening.getsockname()[1]}/vivo"})
        assert "does not speak TLS" in site.run("check", status=1)


@pytest.mark.parametrize(
    ("api", "status", "text", "advice"),
    [
        ("query", 403, "<H1>403 Account is not authorized</H1>", "lacks the permission UseSparqlQueryApi"),
        ("update", 403, "<H1>403 Account is not authorized</H1>", "lacks the permission UseSparqlUpdateApi"),
        ("query", 403, "<H1>403 user account requires a new password.</H1>", "Log in once"),
        ("query", 403, "<H1>403 user account must include first and last names and a valid</H1>", "a first name"),
        ("query", 403, "<h1>Forbidden</h1>", "a proxy in front"),
        ("query", 200, "<html>Log in</html>", "login page"),
        ("update", 200, "<html>Log in</html>", "login page"),
        ("query", 500, "<h1>Warning: VIVO issued warnings during startup</h1>", "500 Warning: VIVO issued"),
    ],
)
def test_check_explains_a_refusal(vivo, tmp_path, api, status, text, advice):
    with in_front_of(vivo, lambda request: (status, {}, text) if api in request.form else None) as front:
        assert advice in Site(tmp_path, front.settings).run("check", status=1)


def test_check_gets_past_the_status_page_of_a_vivo_that_has_just_started(vivo, tmp_path):
    pages = [(500, {}, "<h1>Warning: VIVO issued warnings during startup</h1>")]
    with in_front_of(vivo, lambda request: pages and pages.pop()) as front:
        assert "takes queries and updates" in Site(tmp_path, front.settings).run("check")


def test_a_tomcat_with_a_lower_form_limit_gets_smaller_batches(vivo, staged):
    dropped = (403, {}, "<H1>403 email/password combination is not valid</H1>")
    with in_front_of(vivo, lambda request: len(request.body) > 10_000 and dropped) as front:
        site = staged("first", vivo, **front.settings)
        wanted = site.pending("add.nt")
        site.environment["VIVO_PASSWORD"], password = "wrong", site.environment["VIVO_PASSWORD"]
        assert "does not know this e-mail address and password" in site.run("apply", status=1)
        site.environment["VIVO_PASSWORD"] = password
        site.run("apply")
    assert len(front.updates[0].body) > 10_000
    assert len(vivo.triples()) == len(wanted)


def test_check_notices_data_that_lies_only_in_the_default_graph(oxigraph, tmp_path):
    oxigraph.update("INSERT DATA { <urn:a> <urn:b> <urn:c> }")
    try:
        assert "only named graphs are read" in Site(tmp_path, oxigraph.settings).run("check", status=1)
    finally:
        oxigraph.update("CLEAR DEFAULT")


def test_a_redirect_is_not_followed(vivo, tmp_path):
    with in_front_of(vivo) as target:
        redirect = (307, {"Location": f"{target.url}/login?ticket=abc"}, "")
        with in_front_of(vivo, lambda request: redirect) as front:
            said = Site(tmp_path, front.settings).run("nightly", status=1)
    assert f"redirects to {target.url}/login, and" in said
    assert (len(front.seen), target.seen) == (1, [])


def test_tls_is_verified_against_the_sites_own_authority(oxigraph, tmp_path):
    with in_front_of(oxigraph, certificate=certificate_from_own_authority(tmp_path)) as front:
        site = Site(tmp_path, front.settings)
        assert "production.ca_file" in site.run("check", status=1)
        site.configure(ca_file="ingest.toml")
        assert "holds no certificate" in site.run("check", status=1)
        assert front.seen == []
        site.configure(ca_file="authority.pem")
        assert "takes queries and updates" in site.run("check")


def test_a_password_goes_to_another_host_in_the_clear_only_if_the_site_says_so(tmp_path):
    """Making a connection object sends nothing."""
    settings = Production(kind="vivo", url="http://vivo.example.edu/vivo")
    with pytest.raises(UsageError, match="allow_plain_http"):
        Connection(settings, tmp_path, ["secret"])
    assert Connection(settings.model_copy(update={"allow_plain_http": True}), tmp_path, ["secret"])


def test_a_password_in_netrc_does_not_replace_the_sites_own(tmp_path, monkeypatch):
    """Preparing a request sends nothing."""
    (tmp_path / "netrc").write_text("default login other password other")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    settings = Production(kind="sparql", url="https://store.example.edu/query")
    request = requests.Request("POST", settings.url, headers={"Authorization": "Basic ours"})
    prepared = Connection(settings, tmp_path, ["ours"]).session.prepare_request(request)
    assert prepared.headers["Authorization"] == "Basic ours"


def test_credentials_in_the_address_are_refused_and_not_repeated(oxigraph, tmp_path):
    site = Site(tmp_path, {"kind": "sparql", "url": oxigraph.query_url.replace("//", "//me:hush@")})
    said = site.run("check", status=1)
    assert "credentials do not belong" in said and "hush" not in said


def test_a_sparql_store_gets_basic_credentials(oxigraph, tmp_path):
    header = "Basic " + b64encode("me:pä ss".encode()).decode()

    def guard(request):
        return None if request.headers.get("Authorization") == header else (401, {}, "Who?")

    with in_front_of(oxigraph, guard) as front:
        site = Site(tmp_path, front.settings)
        assert "SPARQL_USER" in site.run("check", status=1)
        site.environment = {"SPARQL_USER": "me", "SPARQL_PASSWORD": "pä ss"}
        site.run("check")


def test_the_password_is_in_no_address_file_or_message_even_if_the_server_repeats_it(vivo, staged):
    def echo(request):
        text = f"password={request.form['password']} {request.body.decode().partition('&password=')[2]}"
        return (400, {}, text) if "update" in request.form else vivo_answers(request)

    def vivo_answers(request):
        body = request.body.replace(quote_plus(password).encode(), b"stand-in")
        return front.pass_on(type(request)(request.path, request.headers, body))

    password = "tr0ub&dor 3ü"
    with in_front_of(vivo, echo) as front:
        site = staged("first", vivo, **front.settings)
        site.environment["VIVO_PASSWORD"] = password
        said = site.run("check", status=1) + site.run("apply", status=1) + site.run("nightly")
    assert "password=*** ***" in said and vivo.triples() == set()
    written = b"".join(path.read_bytes() for path in site.folder.rglob("*") if path.is_file())
    assert b"tr0ub" not in written + said.encode()
    assert all("?" not in request.path for request in front.seen)
