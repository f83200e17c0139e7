"""OpenAlex's API. Only a paid plan may ask for recent changes; any other lists everything each time."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ingest.config.harvest import Harvest
from ingest.model.values import identifiers
from ingest.model.values.refusal import Refused
from ingest.sources.formats.json_input import objects_at, text_at
from ingest.sources.formats.openalex import WORK_ID, entries_of, is_cut, key_of
from ingest.sources.harvest.client import BadRequest, Request, Response
from ingest.sources.harvest.listing import Page, Walk, count_in, keys_of
from ingest.sources.harvest.runs import Run
from ingest.sources.harvest.service import Reply, Service, batches

BY_AUTHOR = "authorships.author.orcid"
ID_FILTERS = {"ids.openalex": "W", "doi": "10.", BY_AUTHOR: "https://orcid", "ids.pmid": ""}
CORPUS_OPTIONS = ("corpus", "include_xpac")
GET_A_KEY = "Get a free key at openalex.org/settings/api, and name its environment variable in `token_env`."


class OpenAlex(Service):
    name = "OpenAlex"
    default_url = "https://api.openalex.org"
    max_page_size = 100
    takes = ("unlisted", "paid_plan")
    query_parameter = "filter"
    options = (*CORPUS_OPTIONS, "api_key", "mailto", "select", "sort")

    def __init__(self, settings: Harvest, run: Run) -> None:
        super().__init__(settings, run)
        self.client.advice = self._advice

    @classmethod
    def is_incremental(cls, settings: Harvest) -> bool:
        return settings.paid_plan

    @staticmethod
    def clean_id(text: str) -> str:
        if found := WORK_ID.fullmatch(text):
            return found[1].upper()
        for clean in (identifiers.doi, identifiers.orcid, identifiers.pmid):
            with suppress(Refused):
                if not re.search("[,|]", cleaned := clean(text)):  # a filter cannot hold these
                    return cleaned.replace("http://orcid", "https://orcid")
        raise Refused("is not an OpenAlex work id, a plain DOI, an ORCID iD or a PubMed id")

    @staticmethod
    def clean_institution(text: str) -> str:
        found = re.fullmatch(r"(?:https://openalex\.org/)?(I\d+)", text, re.IGNORECASE)
        return found[1].upper() if found else identifiers.ror(text)

    def rate(self) -> float:
        return 10

    def probe(self) -> str:
        with self.asking(Request(self.at("works"), self._searches([])[0] | {"per_page": 1, "select": "id"})) as reply:
            found = f"{self._page(reply, []).total:,} found"
        return found if self.settings.token_env else f"{found}. With no API key, it allows a tenth as much. {GET_A_KEY}"

    def search(self) -> None:
        for parameters in self._searches(self._changed()):
            self._list(parameters)

    def fetch(self, ids: Sequence[str]) -> None:
        self._list_ids(ids, [])
        for key in ids:
            if key.startswith("W") and key not in self.run.found:
                self._fetch_work(key)
        self.missing_unless_seen([each for each in ids if not each.startswith("W")])

    def refresh(self, ids: Sequence[str]) -> None:
        self._list_ids(ids, self._changed())

    def _advice(self, response: Response) -> str | None:
        variable = self.settings.token_env
        if response.status == 401 and variable:
            return f"OpenAlex does not accept the API key in {variable}. Copy it from openalex.org/settings/api."
        if response.status == 401:
            return f"OpenAlex wants an API key. {GET_A_KEY}"
        if response.status != 429:
            return None
        if b"Plan upgrade required" in response.body:
            return "OpenAlex wants a paid plan for this search. Remove `paid_plan`, and any filter on dates of change."
        if b"Insufficient budget" not in response.body and response.headers.get("X-RateLimit-Remaining") != "0":
            return None  # only too many requests at once
        spent = "is spent. It is renewed at midnight UTC, and the next harvest goes on from here."
        if variable:
            return f"The day's OpenAlex allowance for the key in {variable} {spent}"
        return f"The day's OpenAlex allowance for callers without an API key {spent} {GET_A_KEY}"

    def _changed(self) -> list[str]:
        return [f"from_updated_date:{self.changed_since}"] if self.changed_since else []

    def _searches(self, dates: list[str]) -> list[dict[str, Any]]:
        """An OpenAlex id takes in the institution's child units, and a ROR id does not."""
        places = [
            f"authorships.institutions.{'lineage' if each[0] == 'I' else 'ror'}:{each}" for each in self.institutions
        ]
        filters = (",".join(filter(None, [place, self.settings.query, *dates])) for place in places or [""])
        return [{**self.settings.parameters, "filter": each or None} for each in filters]

    def _list_ids(self, ids: Sequence[str], dates: list[str]) -> None:
        for name, start in ID_FILTERS.items():
            for batch in batches([each for each in ids if each.startswith(start)], 50):
                self._look_up(name, batch, dates)
            ids = [each for each in ids if not each.startswith(start)]

    def _look_up(self, name: str, ids: Sequence[str], dates: list[str]) -> None:
        """One id that OpenAlex refuses voids the filter, so the ids are halved until it stands alone."""
        parameters = {"filter": ",".join([f"{name}:{'|'.join(ids)}", *dates]), **self._corpus(name)}
        if len(ids) == 1:
            with self.unless_refused(ids[0]):
                self._list(parameters)
            return
        try:
            self._list(parameters)
        except BadRequest:
            for half in batches(ids, (len(ids) + 1) // 2):
                self._look_up(name, half, dates)

    def _corpus(self, name: str) -> dict[str, Any]:
        """Lists leave out the expansion ("xpac") works, even one that is named. An author's works are a search."""
        if name == BY_AUTHOR:
            return {key: value for key, value in self.settings.parameters.items() if key in CORPUS_OPTIONS}
        return {"corpus": "all"}

    def _list(self, parameters: Mapping[str, Any]) -> None:
        def request(cursor: str) -> Request:
            return Request(self.at("works"), {**parameters, "per_page": self.page_size, "cursor": cursor})

        cut: list[str] = []
        self.run.got(Walk(self, request, lambda reply, _: self._page(reply, cut), "*").ids())
        for key in sorted(set(cut)):
            self._fetch_work(key)

    def _fetch_work(self, key: str) -> None:
        self.fetch_one(key, Request(self.at(f"works/{key}"), accept=[404]), lambda reply: self._noted(reply.json()))

    def _page(self, reply: Reply, cut: list[str]) -> Page:
        """Adds to `cut` the works whose authors a list may not show in full."""
        document = reply.json()
        entries = (entries_of(reply.path, document) if isinstance(document, dict) else None) or []
        cut += keys_of(filter(is_cut, entries), key_of)
        cursor = text_at(document, "meta", "next_cursor") if entries else None
        return Page(keys_of(entries, self._noted), count_in(reply, text_at(document, "meta", "count")), cursor)

    def _noted(self, work: Any) -> str | None:
        """The work's key. Its other ids are noted, spelt as `clean_id` spells them."""
        if self.settings.ids or self.settings.ids_from:
            orcids = {text_at(each, "author", "orcid") for each in objects_at(work, "authorships")}
            self.run.aliases.update(filter(None, orcids))
            for text in (text_at(work, "doi"), text_at(work, "ids", "pmid")):
                with suppress(Refused):
                    self.run.aliases.add(self.clean_id(text or ""))
        return key_of(work)
