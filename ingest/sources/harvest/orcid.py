"""ORCID's public API. Each person becomes one record, with full works in place of the summaries, which lack authors."""

import json
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any

from ingest.errors import InputError
from ingest.model.values import identifiers
from ingest.sources.formats import orcid
from ingest.sources.formats.json_input import at, objects_at, text_at
from ingest.sources.harvest.client import Request
from ingest.sources.harvest.listing import Page, Span, Walk, by_dates, count_in, keys_of, next_offset
from ingest.sources.harvest.service import Reply, Service, all_of, batches, quoted
from ingest.sources.record import Record

CAP = 10_000
FIRST_DAY = date(2012, 1, 1)
LOCKED = "9018"  # by ORCID's staff and for a time, which says nothing of what the owner wants shown
REFUSALS = {LOCKED: "locked", "9036": "unclaimed", "9044": "deactivated"}


class Orcid(Service):
    name = "ORCID"
    default_url = "https://pub.orcid.org/v3.0"
    default_page_size = 1000
    searches_by = ("institution", "query")
    clean_institution = staticmethod(identifiers.ror)

    @staticmethod
    def clean_id(text: str) -> str:
        return identifiers.orcid(text).rpartition("/")[2]

    def rate(self) -> float:
        return 8

    def probe(self) -> str:
        query = self._query() or "orcid:0000-0002-1825-0097"  # ORCID's own example
        with self.asking(Request(self.at("search/"), {"q": query, "rows": 0})) as reply:
            return f"{_page(reply, 0).total:,} found"

    def search(self) -> None:
        self.fetch(self._matching(self._query()))

    def refresh(self, ids: Sequence[str]) -> None:
        for batch in batches(ids, 50):
            changed = self._matching(f"orcid:({' OR '.join(batch)})")
            self.fetch([each for each in changed if each in batch])  # a search can also find near misses

    def fetch(self, ids: Sequence[str]) -> None:
        for asked in ids:
            owner, record, keys = self._record(asked)
            if owner:
                self.run.lost(asked)
                self.run.got_parts(owner, keys - {owner})
                self._complete_works(owner, record, keys)
                self.run.add_page(json.dumps(record).encode())
            else:
                self._refused(asked, record)

    def recheck(self, ids: Sequence[str]) -> None:
        """What they hide is still withdrawn. But a dropped iD, which may be a stranger's, brings nothing new."""
        for asked in ids:
            owner, record, keys = self._record(asked)
            if owner:
                self.run.got_parts(asked, keys.intersection(self.run.known[asked]))
            else:
                self._refused(asked, record)

    def deletions(self, keys: Sequence[str]) -> bytes:
        """What is deleted or hidden just vanishes from a record. It is passed on as ORCID marks a private item."""
        hidden = []
        for key in keys:
            if key.count("/") == 2:
                _, name, code = key.split("/")
                item = {"path": f"/{key}", "put-code": code, "visibility": "private"}
                # The reader files a work as a patent or a publication by its type, which is no longer known.
                hidden += [{name: item}, *([{name: item | {"type": "patent"}}] if name == "work" else [])]
        return json.dumps({"bulk": hidden}).encode()

    def _record(self, asked: str) -> tuple[str | None, Any, set[str]]:
        """Its iD, which after a merge is the survivor's, the reply, and the keys in it. A refusal has no iD."""
        with self.asking(Request(self.at(f"{asked}/record"), accept=[404, 409, 410])) as reply:
            record = reply.json()
            if owner := text_at(record, "orcid-identifier", "path"):
                return owner, record, {item.key for item in orcid.read(reply.path) if isinstance(item, Record)}
            if reply.status == 200 or not at(record, "error-code"):
                raise InputError(f"{reply.path} is not the record {asked}.")
        return None, record, set()

    def _refused(self, asked: str, error: Any) -> None:
        if (code := text_at(error, "error-code")) in REFUSALS:
            self.run.dropped[asked] = f"the ORCID record is {REFUSALS[code]}"
        if code == LOCKED and asked in self.run.known:
            self.run.got_parts(asked, self.run.known[asked])
        else:
            self.missing(asked)

    def _query(self) -> str:
        return all_of(" OR ".join(f"ror-org-id:{quoted(ror)}" for ror in self.institutions), self.settings.query)

    def _matching(self, query: str) -> list[str]:
        whole = (self.changed_since or FIRST_DAY, self.run.plan.day + timedelta(days=1))
        return sorted(by_dates(self, partial(self._listed, query), whole, whole if self.changed_since else None))

    def _listed(self, query: str, span: Span | None) -> set[str]:
        dates = span and f"profile-last-modified-date:[{span[0]}T00:00:00Z TO {span[1]}T23:59:59.999Z]"

        def request(start: int) -> Request:
            return Request(self.at("search/"), {"q": all_of(query, dates), "start": start, "rows": self.page_size})

        return Walk(self, request, _page, 0, cap=CAP, keep=False).ids()

    def _complete_works(self, owner: str, record: Any, keys: set[str]) -> None:
        groups = objects_at(record, "activities-summary", "works", "group")
        summaries = {text_at(each, "put-code"): each for group in groups for each in objects_at(group, "work-summary")}
        for codes in batches([code for code in summaries if code and f"{owner}/work/{code}" in keys], 100):
            with self.asking(Request(self.at(f"{owner}/works/{','.join(codes)}"))) as reply:
                if not (entries := objects_at(reply.json(), "bulk")):
                    raise InputError(f"{reply.path} is not a list of works.")
            for work in (work for entry in entries for work in objects_at(entry, "work")):
                summaries.get(text_at(work, "put-code"), {}).update(work)


def _page(reply: Reply, start: int) -> Page:
    document = reply.json()
    ids = keys_of(objects_at(document, "result"), lambda hit: text_at(hit, "orcid-identifier", "path"))
    total = count_in(reply, text_at(document, "num-found"))
    return Page(ids, total, next_offset(start, ids, total))
