"""Where secrets come from, where they may go unencrypted, and how they are kept out of messages."""

import ipaddress
import os
from collections.abc import Iterable
from urllib.parse import quote_plus, urlsplit

from ingest.errors import InputError


def variable(name: str) -> str:
    if not (value := os.environ.get(name)):
        raise InputError(f"The environment variable {name} is not set.")
    return value


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "***").replace(quote_plus(secret), "***")
    return text


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_exposed(url: str) -> bool:
    """Whether what is sent there leaves this computer without TLS."""
    return url.lower().startswith("http:") and not is_loopback(host_of(url))
