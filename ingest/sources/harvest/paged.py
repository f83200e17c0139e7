"""Any HTTP service that lists its records in one reply, or in pages of XML or JSON."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, urlsplit

import jmespath
from lxml import etree
from requests.utils import parse_header_links

from ingest.blocks import blocks
from ingest.config.harvest import PAGING_KEYS, Harvest
from ingest.errors import InputError, UsageError
from ingest.model.values.refusal import Refused
from ingest.sources.formats.json_input import documents, list_at, text_at
from ingest.sources.formats.xml_input import Element, text_of
from ingest.sources.formats.xml_trees import whole
from ingest.sources.harvest.client import BadRequest, Request, Unusable
from ingest.sources.harvest.listing import Page, Walk, count_in, next_offset
from ingest.sources.harvest.runs import digest
from ingest.sources.harvest.service import Reply, Service


class NotFound(InputError):
    """The service has no page for an id."""


class Paged(Service):
    """A position is the number of records so far, with the page's number or link."""

    name = "the service"
    searches_by = ("parameters",)
    takes = PAGING_KEYS
    is_listing = True

    @classmethod
    def searches(cls, settings: Harvest) -> bool:
        return "{id}" not in (settings.url or "")

    @classmethod
    def is_incremental(cls, settings: Harvest) -> bool:
        return False

    @staticmethod
    def clean_id(text: str) -> str:
        if text in (".", ".."):
            raise Refused("would lead to another address")
        return text

    def rate(self) -> float:
        return 2

    def probe(self) -> str:
        url = self.url.replace("{id}", quote(next(iter(self.settings.ids), ""), safe=""))
        if "{id}" in self.url and not self.settings.ids:
            return f"HTTP {self.client.send(Request(url, accept=[400, 404, 405])).status}, asked without an id"
        with self.asking(self._request(url, (0, 0, None))) as reply:
            page = self._page(url, reply, (0, 0, None))
        return "HTTP 200" if page.total is None else f"{page.total:,} found"

    def search(self) -> None:
        self._list(self.url)

    def fetch(self, ids: Sequence[str]) -> None:
        for each in ids:
            try:
                with self.unless_refused(each):
                    self._list(self.url.replace("{id}", quote(each, safe="")), for_id=True)
            except NotFound:
                self.missing(each)
        # What a listing lacks is retracted, and under a wrong address it would lack everything.
        if ids and len(self.run.dropped) == len(ids):
            raise Unusable(f"{self.name} has nothing for any of the ids, such as {ids[0]}. Check `url` and `items`.")

    def _list(self, url: str, for_id: bool = False) -> None:
        def request(position: tuple[int, int, str | None]) -> Request:
            """Only its first page can say that an id is unknown."""
            return replace(self._request(url, position), accept=[404, 410] if for_id and not position[1] else [])

        Walk(self, request, partial(self._page, url), (0, 0, None)).ids()

    def _request(self, url: str, position: tuple[int, int, str | None]) -> Request:
        settings, (records, pages, link) = self.settings, position
        if link:
            return Request(link)
        parameters: dict[str, Any] = {**settings.parameters}
        if settings.page_size:
            parameters[settings.size_parameter] = settings.page_size
        if settings.paging in ("page", "offset"):
            first = int(settings.paging == "page") if settings.first is None else settings.first
            parameters[settings.page_parameter or settings.paging] = first + (
                pages if settings.paging == "page" else records
            )
        return Request(url, parameters)

    def _page(self, url: str, reply: Reply, position: tuple[int, int, str | None]) -> Page:
        settings, (records, pages, link) = self.settings, position
        if reply.status != 200:
            raise NotFound(f"{reply.path} has no records.")
        start = next(blocks(reply.path), b"").lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")[:1]
        self.suffix = _suffix(url, start)
        if not settings.items:
            return Page([], None, None)
        document = whole(reply.path, "Lower `page_size`.") if start == b"<" else _json(reply, start)
        ids, total = _fingerprints(_select(document, settings.items)), self._total(reply, document)
        if not ids and not pages and total != 0:
            raise BadRequest(f"{reply.path} has no records at `items`. To accept an empty list, give `total`.")
        if settings.paging == "link":
            following = _text(document, settings.next) if settings.next else _next_in_header(reply)
            link = following and self.client.resolve(link or url, following)
            goes_on = bool(link)
        else:
            # A short page is not the last for sure: the service may have its own limit.
            goes_on = settings.paging != "none" and bool(ids if total is None else next_offset(records, ids, total))
        return Page(ids, total, (records + len(ids), pages + 1, link) if goes_on else None)

    def _total(self, reply: Reply, document: Any) -> int | None:
        if self.settings.total_header:
            return count_in(reply, reply.headers.get(self.settings.total_header))
        return count_in(reply, _text(document, self.settings.total)) if self.settings.total else None


def _suffix(url: str, start: bytes) -> str:
    """Some readers go by a file's name."""
    own = "".join(PurePosixPath(urlsplit(url).path).suffixes[-2:])
    return own if re.fullmatch(r"(\.\w{1,8})+", own) else {b"<": ".xml", b"{": ".json", b"[": ".json"}.get(start, "")


def _json(reply: Reply, start: bytes) -> Any:
    return list(documents(reply.path)) if start == b"[" else reply.json()


def _select(document: Any, path: str) -> list[Any]:
    try:
        return list_at(document.xpath(path) if isinstance(document, Element) else jmespath.search(path, document))
    except (etree.XPathError, jmespath.exceptions.JMESPathError) as error:
        raise UsageError(f"The harvest's path {path!r} is not valid for the reply: {error}") from None


def _text(document: Any, path: str) -> str | None:
    found = next(iter(_select(document, path)), None)
    if isinstance(found, int | float):
        return f"{found:.0f}"
    return text_of(found) if isinstance(found, Element) else text_at(found)


def _fingerprints(items: list[Any]) -> list[str]:
    """A record that comes again on a later page has pushed another out. Twins on one page are two records."""
    texts = (
        etree.tostring(each, encoding=str, with_tail=False) if isinstance(each, Element) else json.dumps(each)
        for each in items
    )
    return [f"{mark} {copy}" for mark, copies in Counter(map(digest, texts)).items() for copy in range(copies)]


def _next_in_header(reply: Reply) -> str | None:
    links = parse_header_links(reply.headers.get("Link", ""))
    return next((link["url"] for link in links if "next" in link.get("rel", "").split()), None)
