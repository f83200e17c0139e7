"""A web server in front of a store, as sites have, which a test can make misbehave."""

import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urljoin

import requests


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: bytes

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


class Front(ThreadingHTTPServer):
    """`rule` sees each request, and may return the status, headers and text to answer with in the store's place."""

    def __init__(self, behind, rule):
        super().__init__(("127.0.0.1", 0), Handler)
        self.behind, self.rule, self.seen = behind, rule, []

    @property
    def updates(self):
        return [request for request in self.seen if "update" in request.form]

    def pass_on(self, request):
        headers = {name: value for name, value in request.headers.items() if name in ("Accept", "Content-Type")}
        reply = requests.post(urljoin(self.behind.query_url, request.path), request.body, headers=headers, timeout=60)
        return reply.status_code, {"Content-Type": reply.headers.get("Content-Type", "")}, reply.content.decode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = Request(self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append(request)
        status, headers, text = self.server.rule(request) or self.server.pass_on(request)
        with suppress(OSError):  # the client has given up, or was killed
            self.send_response(status)
            for name, value in {"Content-Type": "text/html", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def in_front_of(server, rule=lambda request: None, certificate=None):
    """The front has `settings` that lead through it."""
    with Front(server, rule) as front:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            front.socket = context.wrap_socket(front.socket, server_side=True)
        front.url = f"{'https' if certificate else 'http'}://127.0.0.1:{front.server_port}"
        origin = urljoin(server.query_url, "/").rstrip("/")
        front.settings = {key: value.replace(origin, front.url) for key, value in server.settings.items()}
        threading.Thread(target=front.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield front
        finally:
            front.shutdown()


def certificate_from_own_authority(folder):
    """Writes authority.pem, and returns the certificate that it signed for 127.0.0.1."""
    for options in (
        "-subj /CN=Authority -keyout authority.key -out authority.pem -addext keyUsage=keyCertSign",
        "-subj /CN=vivo -keyout server.key -out server.pem -CA authority.pem -CAkey authority.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        command = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 {options}"
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "server.pem"
