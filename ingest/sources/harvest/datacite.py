"""DataCite's REST API."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from ingest.config.harvest import Harvest
from ingest.model.values import identifiers
from ingest.sources.formats.datacite import entries_of, key_of
from ingest.sources.formats.json_input import at, text_at
from ingest.sources.harvest.client import Request
from ingest.sources.harvest.listing import Page, Walk, count_in, keys_of
from ingest.sources.harvest.service import Reply, Service, all_of, doi_for_path

_CURSOR = re.compile(r"[?&]page(?:\[|%5B)cursor(?:\]|%5D)=([^&#]+)", re.IGNORECASE)


class DataCite(Service):
    name = "DataCite"
    default_url = "https://api.datacite.org"
    default_page_size = 500
    query_parameter = "query"
    options = (
        "mailto",
        "affiliation",
        "publisher",
        "detail",
        "include",
        "sort",
        "state",
        "fields[dois]",
        "disable-facets",
    )
    clean_id = staticmethod(doi_for_path)
    clean_institution = staticmethod(identifiers.ror)

    @classmethod
    def own_parameters(cls, settings: Harvest) -> list[str]:
        return ["affiliation-id"] if settings.institution else []

    def rate(self) -> float:
        return 3 if self.settings.email else 1.5

    def probe(self) -> str:
        return f"{self._count(self._searches()[0]):,} found"

    def check_search(self) -> None:
        given = self.settings.parameters
        self.require_heeded(
            self.filters(self.settings), lambda names: self._count({name: given[name] for name in names})
        )

    def search(self) -> None:
        for parameters in self._searches():
            self.run.got(Walk(self, partial(self._request, parameters), _page, "1").ids())

    def fetch(self, ids: Sequence[str]) -> None:
        for doi in ids:
            request = Request(self.at(f"dois/{quote(doi)}"), {"affiliation": "true"}, accept=[404])
            self.fetch_one(doi, request, lambda reply: key_of(at(reply.json(), "data")))

    def _count(self, parameters: dict[str, Any]) -> int:
        with self.asking(Request(self.at("dois"), parameters | {"page[size]": 1})) as reply:
            return _page(reply, "").total or 0

    def _searches(self) -> list[dict[str, Any]]:
        since = self.changed_since
        changed = f"updated:[{since}T00:00:00Z TO {self.run.plan.day}T23:59:59Z]" if since else None
        query = all_of(self.settings.query, changed)
        common = {**self.settings.parameters, "query": query or None, "affiliation": "true"}
        return [common | {"affiliation-id": ror} for ror in self.institutions] or [common]

    def _request(self, parameters: dict[str, Any], cursor: str) -> Request:
        """Page numbers would silently stop at 10,000 records."""
        return Request(self.at("dois"), parameters | {"page[size]": self.page_size, "page[cursor]": cursor})


def _page(reply: Reply, cursor: str) -> Page:
    """The link to the next page forgets some filters, so only its cursor is used."""
    document = reply.json()
    dois = keys_of(entries_of(reply.path, document) if isinstance(document, dict) else None, key_of)
    found = _CURSOR.search(text_at(document, "links", "next") or "")
    return Page(
        dois, count_in(reply, text_at(document, "meta", "total")), unquote(found[1]) if found and dois else None
    )
