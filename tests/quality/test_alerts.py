"""Alerts reach a mail server and a webhook that the test runs on the loopback address."""

import email
import email.policy
import json
import socketserver
import ssl
import threading
from http.server import BaseHTTPRequestHandler

import pytest
from live.front import certificate_from_own_authority

from ingest.config.quality import Alerts
from ingest.night import alert_sending as sending


class Mail(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"EHLO"):
                self.server.greeting = line.split()[1].decode()
            if b"<nobody@" in line:
                self.wfile.write(b"550 no such user\r\n")
                continue
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.got.append(email.message_from_bytes(text, policy=email.policy.default))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.got.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def servers(site, monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), Mail) as mail, socketserver.TCPServer(("127.0.0.1", 0), Hook) as hook:
        for server in (mail, hook):
            server.got, server.status = [], 204
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        monkeypatch.setenv("HOOK", f"http://127.0.0.1:{hook.server_address[1]}/secret")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        site.settings[""] = (
            f'[alerts]\nto = "steward@example.edu"\nsmtp_host = "127.0.0.1"\nsmtp_port = {mail.server_address[1]}\n'
            'webhook_env = "HOOK"\n'
        )
        yield mail, hook
        mail.shutdown()
        hook.shutdown()


def test_alerts_are_sent_until_delivered_and_then_only_in_the_digest(site, servers):
    mail, hook = servers
    site.settings[""] += """
[[checks]]
name = "Führung"
query = "SELECT ?x { ?x vcard:title ?t FILTER (STR(?t) = 'Dean') }"
[[checks]]
name = "broken"
query = "SELECT {"
"""
    site.settings["staff"] = "thresholds = { correctness = 0.99 }"
    site.change("staff", "Lecturer,mq@example.edu", "Dean,mq")
    (site.folder / "works.csv").unlink()
    hook.status = 500
    said = site.run("nightly", expect=3)
    assert "the webhook answered with status 500" in said and "secret" not in said
    hook.status = 204
    site.night(expect=3)
    site.night(expect=3)
    assert len(hook.got) == 2
    assert hook.got[1]["lines"][:3] == [
        "works is held at its last good state: no file matches works.csv",
        "staff: correctness is 92.9%, below the threshold of 99.0%.",
        'The check "Führung" finds 1 row.',
    ]
    assert hook.got[1]["lines"][3].startswith('The check "broken" cannot run')
    assert (mail.got[-1]["To"], mail.got[-1]["Subject"]) == ("steward@example.edu", "vivo-ingest: 4 alerts")
    assert "Führung" in mail.got[-1].get_content()
    site.run("quality", "--digest")
    assert "1 change to review" in hook.got[2]["lines"][0] and len(hook.got[2]["lines"]) == 5
    assert "staff email: the value is not an e-mail address" in site.run("quality")
    assert "Records with the lowest scores" in site.run("quality", "staff")


def test_a_night_that_fails_on_its_configuration_is_told_of(site, servers):
    site.settings["staff"] = "colums = {}"
    site.feed().run("nightly", expect=2)
    mail, hook = servers
    assert hook.got[0]["subject"] == mail.got[0]["Subject"] == "vivo-ingest: the night failed"
    assert "colums" in hook.got[0]["text"]


def test_mail_has_what_relays_demand_and_a_refused_address_is_named(servers, monkeypatch):
    mail, _ = servers
    monkeypatch.setattr(sending.socket, "gethostname", lambda: "box")
    to, sender = ["steward@example.edu", "nobody@example.edu"], "VIVO <vivo@example.edu>"
    settings = Alerts(to=to, sender=sender, smtp_host="127.0.0.1", smtp_port=mail.server_address[1])
    assert sending.send(settings, "news", []) == ["the mail server 127.0.0.1 did not take it for nobody@example.edu"]
    assert mail.greeting == "example.edu" and mail.got[0]["Message-ID"].endswith("@example.edu>")


def test_mail_to_the_port_that_speaks_tls_at_once(tmp_path, monkeypatch):
    certificate, context = certificate_from_own_authority(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with socketserver.TCPServer(("127.0.0.1", 0), Mail) as mail:
        mail.socket, mail.got = context.wrap_socket(mail.socket, server_side=True), []
        threading.Thread(target=mail.handle_request, daemon=True).start()
        monkeypatch.setattr(sending, "TLS_PORT", port := mail.server_address[1])
        settings = Alerts(to="steward@example.edu", smtp_host="127.0.0.1", smtp_port=port)
        assert sending.send(settings, "news", []) == []
    assert mail.got[0]["Subject"] == "vivo-ingest: news"


def test_a_password_for_another_host_is_never_sent_unencrypted(servers, monkeypatch):
    mail, _ = servers
    monkeypatch.setattr("ingest.config.quality.is_loopback", lambda _: False)
    account = {"user_env": "HOOK", "password_env": "HOOK"}
    settings = Alerts(to="steward@example.edu", smtp_host="127.0.0.1", smtp_port=mail.server_address[1], **account)
    (failure,) = sending.send(settings, "news", [])
    assert "STARTTLS" in failure and not mail.got
