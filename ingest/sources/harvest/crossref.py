"""Crossref's REST API."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from ingest.model.values import identifiers
from ingest.sources.formats.crossref import entries_of, key_of
from ingest.sources.formats.json_input import at, list_at, text_at
from ingest.sources.harvest.client import BadRequest, Request
from ingest.sources.harvest.listing import Expired, Page, Walk, count_in, keys_of
from ingest.sources.harvest.service import Reply, Service, batches, doi_for_path


class Crossref(Service):
    name = "Crossref"
    default_url = "https://api.crossref.org"
    default_page_size = 500
    query_parameter = "filter"
    options = ("mailto", "select", "sort", "order", "facet")
    counts_roughly = True
    clean_id = staticmethod(doi_for_path)
    clean_institution = staticmethod(identifiers.ror)

    def rate(self) -> float:
        return 3 if self.settings.email else 1

    def probe(self) -> str:
        with self.asking(Request(self.at("works"), self._search([]) | {"rows": 0})) as reply:
            return f"{self._page(reply, '*').total:,} found"

    def search(self) -> None:
        since = self.changed_since
        self._list(self._search([f"from-index-date:{since}", f"until-index-date:{self.run.plan.day}"] if since else []))

    def fetch(self, ids: Sequence[str]) -> None:
        """A filter cannot hold a comma, and leaves out a DOI that has become an alias."""
        for dois in batches([doi for doi in ids if "," not in doi], 40):
            with suppress(BadRequest):  # one odd DOI voids the filter, and each is then asked for by itself
                self._list({"filter": ",".join(f"doi:{doi}" for doi in dois)})
        for doi in ids:
            if doi not in self.run.found:
                request = Request(self.at(f"works/{quote(doi)}"), accept=[404])
                self.fetch_one(doi, request, lambda reply: key_of(at(reply.json(), "message")))

    def _search(self, dates: list[str]) -> dict[str, Any]:
        filters = [*(f"ror-id:{ror}" for ror in self.institutions), self.settings.query, *dates]
        return {**self.settings.parameters, "filter": ",".join(filter(None, filters)) or None}

    def _list(self, parameters: Mapping[str, Any]) -> None:
        def request(cursor: str) -> Request:
            paging = {"rows": self.page_size, "cursor": cursor, "mailto": self.settings.email}
            return Request(self.at("works"), {**parameters, **paging}, accept=[] if cursor == "*" else [404])

        self.run.got(Walk(self, request, self._page, "*").ids())

    def _page(self, reply: Reply, cursor: str) -> Page:
        if reply.status == 404:
            raise Expired("its cursor expired.")
        document = reply.json()
        entries = entries_of(reply.path, document) if isinstance(document, dict) else None
        total = count_in(reply, text_at(document, "message", "total-results"))
        size = count_in(reply, text_at(document, "message", "items-per-page") or str(self.page_size))
        is_full = len(list_at(document, "message", "items")) >= max(size, 1)
        return Page(keys_of(entries, key_of), total, text_at(document, "message", "next-cursor") if is_full else None)
