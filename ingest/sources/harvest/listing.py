"""Walks through the pages of a search, and proves by the service's own count that none of it was missed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ingest.errors import InputError
from ingest.sources.harvest.client import Request, Unusable
from ingest.sources.harvest.service import Reply, Service

Span = tuple[date, date]
ATTEMPTS = 3
MAX_PAGES = 100_000
MAX_IDLE_PAGES = 10  # in a row that bring nothing new
FEW, FEW_SHARE = 5, 0.01  # by how much an approximate count may be too high


class Page(NamedTuple):
    """`next` is whatever leads to the following page, such as a cursor or an offset. None ends the walk."""

    ids: list[str]
    total: int | None
    next: Any


class Expired(InputError):
    """The service no longer knows the cursor."""


class Incomplete(Unusable):
    """Fewer records came than the service counts."""

    def __init__(self, message: str, total: int | None) -> None:
        super().__init__(message)
        self.total = total


class OverCap(Incomplete):
    """The service counts more records than it will hand out for one search."""


@dataclass
class Walk:
    """`request_for` takes `start`, and then each page's `next`. `keep` is False if the pages hold only ids."""

    service: Service
    request_for: Callable[[Any], Request]
    page_of: Callable[[Reply, Any], Page]
    start: Any
    cap: int | None = None
    keep: bool = True
    _ids: set[str] = field(default_factory=set)
    _seen: set[str] = field(default_factory=set)  # in the latest attempt
    _pages: list[Path] = field(default_factory=list)
    _total: int | None = None

    def ids(self) -> set[str]:
        """Results shift under a walk and cursors expire, so one that falls short is repeated."""
        for attempt in range(ATTEMPTS):
            if self.service.is_listing:
                self._ids, self._pages = set(), []
            earlier = set(self._ids)
            try:
                problem = self._shortfall(self._walk(attempt), earlier)
            except Expired as error:
                problem = str(error)
            if not problem:
                self.service.run.pages += self._pages if self.keep else []
                return self._ids
        raise Incomplete(f"{self.service.name} did not list everything in {ATTEMPTS} attempts: {problem}", self._total)

    def _walk(self, attempt: int) -> bool:
        """Says whether it came to the end."""
        position, idle = self.start, 0
        self._seen, self._total = set(), None
        for number in range(MAX_PAGES):
            # Some cursors are the same on every page and in every search.
            occasion = f"{attempt} {number} {self.request_for(self.start)}"
            with self.service.asking(self.request_for(position), occasion) as reply:
                page = self.page_of(reply, position)
            if page.ids or not number:  # a service that falters answers as if nothing had ever matched
                self._take(page, reply.path)
            idle = idle + 1 if self._seen.issuperset(page.ids) else 0
            self._seen.update(page.ids)
            if (position := page.next) is None or idle >= MAX_IDLE_PAGES:
                break
        return position is None

    def _take(self, page: Page, path: Path) -> None:
        if page.total is not None:
            if self.cap and page.total > self.cap:
                name = self.service.name
                raise OverCap(f"{name} hands out only {self.cap:,} of {page.total:,}. Narrow the search.", page.total)
            # If a listing shrinks under a walk by offset, a record that is still there may have been passed over.
            stricter = max if self.service.is_listing else min
            self._total = page.total if self._total is None else stricter(self._total, page.total)
        if not self._ids.issuperset(page.ids) or (self.service.is_listing and not self._pages):
            self._pages.append(path)
        self._ids.update(page.ids)

    def _shortfall(self, ended: bool, earlier: set[str]) -> str | None:
        """Where the count is only approximate, two walks that end with the same records outweigh it."""
        if self._total is None:
            return None if ended else "its pages repeat or never end."
        is_settled = self.service.counts_roughly and ended and self._seen == earlier
        if is_settled and lacks_few(self.service, len(self._ids), self._total):
            return None
        return shortfall(self.service, len(self._ids), self._total)


def by_dates(
    service: Service, ids_in: Callable[[Span | None], set[str]], whole: Span, span: Span | None = None
) -> set[str]:
    """Lists `span`, or without one everything. What cannot be had at once is halved, down to single days."""
    try:
        return ids_in(span)
    except Incomplete as error:
        first, last = span or whole
        if first >= last:
            raise
        total = error.total
    middle = first + (last - first) // 2
    ids = by_dates(service, ids_in, whole, (first, middle))
    ids |= by_dates(service, ids_in, whole, (middle + timedelta(days=1), last))
    if problem := shortfall(service, len(ids), total or 0):
        raise Incomplete(f"{service.name} did not list everything, even split by date: {problem}", total)
    return ids


def shortfall(service: Service, received: int, total: int) -> str | None:
    if received + service.settings.may_lack >= total:
        return None
    return f"it counts {total:,} records and gave {received:,}. If its count is always inexact, set `may_lack`."


def lacks_few(service: Service, received: int, total: int) -> bool:
    """Any full harvest may bring them later. But no gap is harmless if what is not listed gets retracted."""
    return service.settings.unlisted == "keep" and received > 0 and total - received <= max(FEW, FEW_SHARE * total)


def count_in(reply: Reply, text: str | None) -> int:
    if not re.fullmatch("[0-9]{1,12}", text or ""):
        raise InputError(f"{reply.path} is not a list of results: it has no count.")
    return int(text or 0)


def keys_of(entries: Iterable[Any] | None, key_of: Callable[[Any], str | None]) -> list[str]:
    return [key for entry in entries or () if (key := key_of(entry))]


def next_offset(offset: int, ids: list[str], total: int) -> int | None:
    """Goes by what came, since a service may give less than was asked for."""
    return offset + len(ids) if ids and offset + len(ids) < total else None
