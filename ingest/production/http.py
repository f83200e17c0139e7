"""Posts forms to production, and puts each way that this fails into words that hold no secret."""

import html
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlencode, urljoin, urlsplit

import requests

from ingest.config.credentials import host_of, is_exposed, is_loopback, without_secrets
from ingest.config.model import Production
from ingest.config.staging import Staging
from ingest.errors import UsageError
from ingest.production.base import Declined, Unreachable

FORM = "application/x-www-form-urlencoded; charset=UTF-8"
CONNECT_SECONDS = 30
PASSING = {408, 429, 502, 503, 504}


class Denied(Declined):
    """The address, the certificate or the account is wrong, so no request will do any better."""

    def __init__(self, message: str) -> None:
        super().__init__(message, final=True)


class Connection:
    def __init__(self, settings: Production | Staging, folder: Path, secrets: Sequence[str]) -> None:
        self.section = "staging" if isinstance(settings, Staging) else "production"
        urls = [url for url in (settings.url, settings.update_url) if url]
        for url in urls:
            _check_address(url, self.section, needs_tls=bool(secrets) and not settings.allow_plain_http)
        self.timeout, self.secrets = settings.timeout, secrets
        self.authority = folder / settings.ca_file if settings.ca_file else None
        if self.authority and not self.authority.is_file():
            raise UsageError(f"{self.section}.ca_file: {self.authority} does not exist.")
        self.session = requests.Session()
        self.session.auth = lambda request: request  # keeps a password in ~/.netrc from replacing ours
        # A proxy would take the password off this host.
        self.session.trust_env = not all(is_loopback(host_of(url)) for url in urls)

    def post(self, url: str, form: Mapping[str, Sequence[str]], headers: dict[str, str]) -> requests.Response:
        """Returns the reply, unless there is none or it is a redirect."""
        try:
            reply = self.session.post(
                url,
                data=urlencode(form, doseq=True).encode(),
                headers={"Content-Type": FORM, **headers},
                allow_redirects=False,
                timeout=(min(CONNECT_SECONDS, self.timeout), self.timeout),
                verify=str(self.authority) if self.authority else True,
            )
        except requests.RequestException as error:
            raise self._no_reply(shown(url), error) from None
        if 300 <= reply.status_code < 400:
            target = without_secrets(shown(urljoin(url, reply.headers.get("Location", ""))), self.secrets)
            raise Denied(
                f"{shown(url)} redirects to {target}, and redirects are not followed. If that is {self.section}'s own "
                f"address, correct {self.section}.url. If it is a login page, exempt the API from single sign-on"
            )
        return reply

    def _no_reply(self, url: str, error: BaseException) -> Unreachable | Denied:
        cause = error
        while deeper := cause.__cause__ or cause.__context__:
            cause = deeper
        if why := getattr(cause, "verify_message", None):
            return Denied(
                f"the certificate of {url} is not trusted ({why.rstrip('.')}). If your site has its own certificate "
                f"authority, name its PEM file in {self.section}.ca_file"
            )
        if getattr(cause, "library", None) == "X509":
            return Denied(f"{self.section}.ca_file: {self.authority} holds no certificate in PEM form")
        if getattr(cause, "reason", None) in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
            return Denied(f"{url} does not speak TLS. Check the scheme and the port in {self.section}.url")
        if isinstance(error, requests.ReadTimeout):
            return Unreachable(f"{url} gave no reply in {self.timeout:g} seconds ({self.section}.timeout)")
        why = getattr(cause, "strerror", None) or str(cause)
        return Unreachable(f"{url} cannot be reached ({without_secrets(why, self.secrets)[:200]})")

    def failure(self, reply: requests.Response) -> Unreachable | Declined:
        """What a reply means that is not the one hoped for."""
        url, status = shown(reply.url), reply.status_code
        if status < 300:
            return Unreachable(
                f"{url} answered with a page of type {media_type(reply) or 'unknown'} and not as the API does. "
                f"If it is a login page, exempt the API from single sign-on. Otherwise check {self.section}.url"
            )
        answer = f"{url} answered {self.gist(reply)}"
        if status in (404, 405, 406, 415):
            return Denied(f"{answer}, so the API is not there. Check the path in {self.section}.url")
        if status in (401, 403, 407):
            return Denied(f"{answer}: the server, or a proxy in front of it, does not let this request in")
        if status == 413:
            return Declined(f"{answer}. Lower {self.section}.batch_bytes", final=True)
        return Unreachable(answer) if status in PASSING else Declined(answer, final=status < 500)

    def gist(self, reply: requests.Response) -> str:
        """The status with the reply's heading or first line. What follows may be a stack trace or our own request."""
        text = without_secrets(html.unescape(reply.content[:20_000].decode(errors="replace")), self.secrets)
        heading = re.search(r"<h1>(.*?)</h1>", text, re.IGNORECASE | re.DOTALL)
        lines = re.sub(r"<[^<>]*>", " ", heading[1] if heading else text).strip().splitlines()
        words = "".join(filter(str.isprintable, lines[0] if lines else ""))[:200]
        return f"{reply.status_code} {words.removeprefix(str(reply.status_code)).strip(' .')}".strip()


def media_type(reply: requests.Response) -> str:
    return reply.headers.get("Content-Type", "").partition(";")[0].strip().lower()


def shown(url: str) -> str:
    """The address without its parameters, where tokens may be."""
    return re.split(r"[?#;]", url)[0]


def _check_address(url: str, section: str, needs_tls: bool) -> None:
    try:
        parts = urlsplit(url)
        valid = bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError(f"{section}.url: the host or the port has the wrong form.")
    if "@" in parts.netloc:
        raise UsageError(f"{section}.url: credentials do not belong in the address. Set them in the environment.")
    if needs_tls and is_exposed(url):
        raise UsageError(
            f"{section}.url: the password would travel to {parts.hostname} unencrypted. Use https, or set "
            f"{section}.allow_plain_http = true if the network between the two is trusted."
        )
