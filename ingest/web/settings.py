"""The options of `serve`."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingest.config.credentials import host_of, is_exposed, is_loopback
from ingest.errors import UsageError

ROLES = ("viewer", "curator", "administrator")  # each may do all that those before it may


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    url: str | None = None  # what people type, if not the loopback address
    user_header: str | None = None  # where a sign-on proxy puts the user's name
    proxy: str = "127.0.0.1"  # the only address that this header and X-Forwarded-For are believed from
    origins: Sequence[str] = ()  # other sites whose pages may call the interfaces
    query_seconds: float = 30
    query_megabytes: float = 50

    def __post_init__(self) -> None:
        for url in [*filter(None, [self.url]), *self.origins]:
            if not host_of(url) or not url.startswith(("http://", "https://")) or url.rstrip("/").count("/") > 2:
                raise UsageError(f'"{url}" should be an address with no path, such as https://ingest.example.edu.')
        if not is_loopback(self.host) and not self.url:
            raise UsageError(f"To serve on {self.host}, say what address people will use: --url https://NAME")
        if is_exposed(self.url or ""):
            raise UsageError(
                "Passwords and tokens would travel unencrypted. Give --url the address of a proxy with TLS."
            )

    @property
    def is_local(self) -> bool:
        """Whether the desk is meant for this computer alone."""
        return is_loopback(self.host) and not self.user_header and (not self.url or is_loopback(host_of(self.url)))
