"""The `[staging]` section."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from pydantic import Field

from ingest.config.section import Section

URL = r'^https?://[^\s<>"{}|\\^`]+$'


class Staging(Section):
    """A SPARQL 1.1 store that holds staging in place of `cache/`. See [Queries and exports](sparql.md)."""

    url: str = Field(pattern=URL, description="The query endpoint of an empty store or dataset.")
    update_url: str | None = Field(None, pattern=URL, description="The update endpoint. Default: `url`.")
    ca_file: str | None = Field(None, description="Your own certificate authority, as a PEM file.")
    allow_plain_http: bool = Field(False, description="Send the password to another host without TLS.")
    timeout: float = Field(600, gt=0, description="Seconds to wait for a reply.")
    batch_bytes: int = Field(1_000_000, ge=1000, description="The size of a request, as sent.")


def staging_mistakes(staging: Staging, production: list[str | None], is_vivo: bool) -> Iterator[str]:
    """`production` has its addresses. VIVO's endpoints lie below its own."""
    taken = [_place(url) for url in production if url]
    for key, url in (("url", staging.url), ("update_url", staging.update_url)):
        if url and any(_place(url) == place or (is_vivo and _place(url).startswith(place + "api/")) for place in taken):
            yield f"staging.{key}: is production's address. Staging needs a store or dataset of its own."


def _place(url: str) -> str:
    try:
        parts = urlsplit(url)
        host = "localhost" if parts.hostname in ("127.0.0.1", "::1") else parts.hostname
        port = "" if parts.port in (None, 80, 443) else parts.port
    except ValueError:
        return url
    return f"{host}:{port}{parts.path.rstrip('/')}/{parts.query}"
