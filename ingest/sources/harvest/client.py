"""The one way to a service: paced, bounded in time and size, and silent about secrets."""

import os
from base64 import b64encode
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

from ingest.config.credentials import variable, without_secrets
from ingest.config.harvest import Harvest
from ingest.errors import InputError
from ingest.pipeline.retrying import retried

MAX_REPLY_BYTES = 128 << 20
MAX_REDIRECTS = 5
FIRST_PAUSE = 1.0  # seconds
TEMPORARY = (408, 429, 500, 502, 503, 504)
BAD_REQUEST = (400, 414, 422)
# A shorter secret may be a word that records hold by chance.
MIN_SECRET_IN_DATA = 12


class Unusable(InputError):
    """What was fetched so far cannot be completed, so the next harvest starts afresh."""


class BadRequest(Unusable):
    """The service finds fault with what it was asked, which may be a single id."""


@dataclass(frozen=True)
class Request:
    """A GET, or with `form` or `json` a POST. `accept` lists the statuses besides 200 that are answers."""

    url: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    form: Mapping[str, Any] | None = None
    json: Mapping[str, Any] | None = None
    accept: Collection[int] = ()


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass(frozen=True)
class _Setback:
    """A failure that may pass."""

    what: str
    advice: str | None = None


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even a redirect that is not followed would otherwise have its body read, with no limit."""


class Client:
    """Secrets travel in headers or in a form, never in an address, and only to the host of `base`."""

    def __init__(self, name: str, base: str, settings: Harvest, rate: float, token_field: str | None = None) -> None:
        self.name, self.base, self.settings = name, base, settings
        self.interval = 1 / (settings.rate or rate)
        self.session = _Session()
        contact = f" (mailto:{settings.email})" if settings.email else ""
        self.session.headers["User-Agent"] = f"vivo-ingest/{version('vivo-ingest')}{contact}"
        self.session.auth = lambda request: request  # keeps requests from looking in ~/.netrc
        self.secrets: list[str] = []
        # What to do about a refusal, where the service's module knows better than this one.
        self.advice: Callable[[Response], str | None] = lambda _: None
        self._secret_form: dict[str, str] = {}
        self._next_turn = 0.0
        self._authenticate(token_field)

    def send(self, request: Request) -> Response:
        for _ in range(MAX_REDIRECTS + 1):
            self._check_host(request.url)
            response = self._with_retries(request)
            if response.status not in (301, 302, 303, 307, 308) or "Location" not in response.headers:
                return self._accepted(request, response)
            request = replace(request, url=self.resolve(request.url, response.headers["Location"]), parameters={})
        raise InputError(f"{self.name} redirects more than {MAX_REDIRECTS} times. Check `url`.")

    def resolve(self, url: str, link: str) -> str:
        try:
            return urljoin(url, link)
        except ValueError:
            raise InputError(f"{self.name} sent a link that is not an address.") from None

    def _authenticate(self, token_field: str | None) -> None:
        settings, headers = self.settings, self.session.headers
        if settings.user_env and settings.password_env:
            password = variable(settings.password_env)
            basic = b64encode(os.fsencode(f"{variable(settings.user_env)}:{password}")).decode()
            headers["Authorization"] = f"Basic {basic}"
            self.secrets += [basic, password]
        if settings.token_env:
            token = variable(settings.token_env).strip()
            if not (token and token.isascii() and token.isprintable()):
                raise InputError(f"The environment variable {settings.token_env} holds characters that no token has.")
            self.secrets.append(token)
            if settings.token_header:
                headers[settings.token_header] = token
            elif token_field:
                self._secret_form = {token_field: token}
            else:
                headers["Authorization"] = f"Bearer {token}"

    def _check_host(self, url: str) -> None:
        base, target = urlsplit(self.base), urlsplit(url)
        if target.netloc.lower() != base.netloc.lower() or target.scheme not in (base.scheme, "https"):
            elsewhere = without_secrets(f"{target.scheme}://{target.netloc.rpartition('@')[2]}", self.secrets)
            raise InputError(
                f"{self.name} points to {elsewhere}, which is not followed. If it has moved, change `url`."
            )

    def _with_retries(self, request: Request) -> Response:
        attempts = self.settings.retries + 1
        outcome = retried(
            lambda: self._attempt(request),
            attempts,
            FIRST_PAUSE,
            if_result=lambda outcome: isinstance(outcome, _Setback),
            longest_pause=self.settings.max_wait,
            sleep=self._put_off,
        )
        if isinstance(outcome, Response):
            return outcome
        message = f"{self.name} {outcome.what}, {attempts} times in a row."
        raise InputError(outcome.advice or without_secrets(message, self.secrets))

    def _attempt(self, request: Request) -> Response | _Setback:
        try:
            response = self._once(request)
        except requests.exceptions.SSLError:
            raise InputError(f"{self.name}: TLS failed. For your own certificate authority, set `ca_file`.") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            return _Setback(f"gave no whole reply ({_cause(error)})")
        if response.status not in TEMPORARY or b"Plan upgrade required" in response.body:
            return response
        setback, wait = _Setback(f"answered {self._summary(response)}", self.advice(response)), _retry_after(response)
        if wait > self.settings.max_wait:
            message = f"{self.name} {setback.what} and asks to wait {wait:,.0f} seconds, more than `max_wait`."
            raise InputError(setback.advice or message)
        self._put_off(wait)
        return setback

    def _put_off(self, seconds: float) -> None:
        """The rate, a pause and Retry-After run at once, so the next request waits only for the longest."""
        self._next_turn = max(self._next_turn, monotonic() + seconds)

    def _once(self, request: Request) -> Response:
        sleep(max(0.0, self._next_turn - monotonic()))
        self._next_turn = monotonic() + self.interval
        deadline = monotonic() + self.settings.timeout
        with self.session.request(
            "GET" if request.form is None and request.json is None else "POST",
            request.url,
            params=request.parameters,
            data=request.form and {**request.form, **self._secret_form},
            json=request.json,
            timeout=self.settings.timeout,
            verify=self.settings.ca_file or True,
            allow_redirects=False,
            stream=True,
        ) as response:
            self._slow_down_to(response.headers)
            return Response(response.status_code, response.headers, self._body(response, deadline))

    def _body(self, response: requests.Response, deadline: float) -> bytes:
        content = bytearray()
        while piece := response.raw.read1(1 << 18, decode_content=True):
            content += piece
            if len(content) > MAX_REPLY_BYTES:
                limit = MAX_REPLY_BYTES >> 20
                raise InputError(f"{self.name} sent more than the limit of {limit} MB at once. Lower `page_size`.")
            if monotonic() > deadline:
                raise TimeoutError("timed out")
        for secret in self.secrets:
            if len(secret) >= MIN_SECRET_IN_DATA:
                content = content.replace(os.fsencode(secret), b"***")
        return bytes(content)

    def _slow_down_to(self, headers: Mapping[str, str]) -> None:
        """Crossref says in each reply what rate it allows."""
        with suppress(KeyError, ValueError, ZeroDivisionError):
            allowed = int(headers["X-Rate-Limit-Interval"].removesuffix("s")) / int(headers["X-Rate-Limit-Limit"])
            self.interval = max(self.interval, min(allowed, self.settings.max_wait))

    def _accepted(self, request: Request, response: Response) -> Response:
        if response.status == 200 or response.status in request.accept:
            return response
        message, advice = f"{self.name} answered {self._summary(response)}", self.advice(response)
        if response.status in (401, 403):
            raise InputError(advice or f"{message}. Check the credentials, or ask the service whether it blocks you.")
        raise (BadRequest if response.status in BAD_REQUEST else Unusable)(advice or message)

    def _summary(self, response: Response) -> str:
        said = " ".join(without_secrets(response.body.decode(errors="replace"), self.secrets)[:1000].split())
        return f"HTTP {response.status}" + (f": {''.join(filter(str.isprintable, said[:300]))}" if said else "")


def _retry_after(response: Response) -> float:
    """Zenodo sends the header with every reply, so it counts only with the statuses that throttle."""
    if response.status not in (429, 503):
        return 0
    try:
        return urllib3.Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return 0


def _cause(error: BaseException) -> str:
    """The innermost error is the plain one, such as "Connection refused"."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error)
