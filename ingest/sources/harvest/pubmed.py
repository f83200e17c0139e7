"""PubMed, through NCBI's E-utilities: esearch gives the ids and efetch the records."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial
from typing import Any

from ingest.errors import InputError
from ingest.model.values import identifiers
from ingest.sources.formats import pubmed
from ingest.sources.formats.xml_input import elements, text_of
from ingest.sources.harvest.client import Request, Unusable
from ingest.sources.harvest.listing import (
    Incomplete,
    OverCap,
    Page,
    Span,
    Walk,
    by_dates,
    count_in,
    lacks_few,
    next_offset,
    shortfall,
)
from ingest.sources.harvest.service import Reply, Service, all_of, batches, quoted
from ingest.sources.record import Record

CAP = 9_999
FIRST_DAY = date(1780, 1, 1)
# PubMed answers a search that it cannot run with the hits of a looser one, and only these notes tell.
LOOSENED = {
    "QuotedPhraseNotFound": (
        "does not know the phrase {}, and would search for its words one by one",
        'Correct its spelling, or search for it with `query` alone, as in "Name of Institute"[ad:~0].',
    ),
    "PhraseNotFound": ("does not know the term {}, and would search without it", "Correct it, or take it out."),
    "PhraseIgnored": ("would leave {} out of the search", "Put the phrase around it in quotes, or take it out."),
    "FieldNotFound": ("has no field {}, and would search all fields", "Correct the tag in square brackets."),
    "OutputMessage": ("would change the search: {}", "Correct `query`."),
}


class Loosened(Unusable):
    """The hits may be other institutions' papers. `notes` has each of PubMed's notes, as its tag and its text."""

    def __init__(self, notes: list[tuple[str, str]]) -> None:
        faults = "; it ".join(LOOSENED[tag][0].format(text) for tag, text in notes)
        advice = " ".join(dict.fromkeys(LOOSENED[tag][1] for tag, _ in notes))
        super().__init__(f"PubMed {faults}. That could bring other institutions' papers. {advice}")
        self.phrases = {re.sub(r"\[[^]]*\]$", "", text).strip('"').lower() for _, text in notes}


class PubMed(Service):
    name = "PubMed"
    default_url = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    default_page_size = 200
    token_field = "api_key"
    searches_by = ("institution", "query")
    suffix = ".xml"

    @staticmethod
    def clean_id(text: str) -> str:
        return identifiers.doi(text) if identifiers.DOI.match(text.lower()) else identifiers.pmid(text)

    def rate(self) -> float:
        return 9 if self.settings.token_env else 2.5  # a little under NCBI's 10 and 3

    def probe(self) -> str:
        with self.asking(self._request("esearch", term=self._term() or "1[uid]", retmax=0)) as reply:
            return f"{_page(reply, 0).total:,} found"

    def check_search(self) -> None:
        """A span of dates may have no hits, and then says nothing of the search. A full harvest begins without one."""
        if self.changed_since:
            self.probe()

    def search(self) -> None:
        """The search index and the records are updated apart, so a few hits may have no record to fetch."""
        pmids = sorted(self._matching())
        self._fetch_all(pmids)
        received = len(self.run.found.keys() & pmids)
        if not lacks_few(self, received, len(pmids)) and (problem := shortfall(self, received, len(pmids))):
            raise Incomplete(f"PubMed did not send all that it found: {problem}", len(pmids))

    def fetch(self, ids: Sequence[str]) -> None:
        pmids = {each for each in ids if each.isdecimal()}
        dois = [each for each in ids if each not in pmids]
        for batch in batches(dois, 100):
            pmids |= self._with_dois(batch)
        self._fetch_all(sorted(pmids.difference(self.run.found)))
        for pmid in pmids.difference(self.run.found):
            self.missing(pmid)
        self.missing_unless_seen(dois)

    def deletions(self, keys: Sequence[str]) -> bytes:
        pmids = "".join(f"<PMID>{key}</PMID>" for key in keys if key.isdecimal())
        return f"<PubmedArticleSet><DeleteCitation>{pmids}</DeleteCitation></PubmedArticleSet>".encode()

    def _term(self) -> str:
        return all_of(" OR ".join(f"{quoted(name)}[ad]" for name in self.institutions), self.settings.query)

    def _matching(self) -> set[str]:
        entered, modified = (partial(self._listed, self._term(), kind) for kind in ("edat", "mdat"))
        if self.changed_since:
            span = (self.changed_since, self.run.plan.day)
            try:
                return by_dates(self, entered, span, span) | by_dates(self, modified, span, span)
            except OverCap:
                pass  # NLM revises much of PubMed on a single day each year
        return by_dates(self, entered, (FIRST_DAY, self.run.plan.day + timedelta(days=2)))

    def _with_dois(self, dois: Sequence[str]) -> set[str]:
        """A DOI that PubMed lacks loosens the search too, so it is asked again without those."""
        if not dois:
            return set()
        try:
            return self._listed(" OR ".join(f"{quoted(doi)}[doi]" for doi in dois), "edat", None, of_ids=True)
        except Loosened as error:
            others = [doi for doi in dois if doi not in error.phrases]
        if len(others) < len(dois):
            return self._with_dois(others)
        # The notes name only a piece of a DOI, so halving has to find it.
        half = len(dois) // 2
        return self._with_dois(dois[:half]) | self._with_dois(dois[half:]) if half else set()

    def _listed(self, term: str, date_type: str, span: Span | None, of_ids: bool = False) -> set[str]:
        dates = {"datetype": date_type, "mindate": _day(span[0]), "maxdate": _day(span[1])} if span else {}

        def request(start: int) -> Request:
            return self._request("esearch", term=term, retstart=start, retmax=CAP, **dates)

        return Walk(self, request, partial(_page, may_be_empty=of_ids or bool(span)), 0, cap=CAP, keep=False).ids()

    def _fetch_all(self, pmids: Sequence[str]) -> None:
        """efetch leaves out a deleted record, but it can also fail with an empty set. A known record tells which."""
        for batch in batches(pmids, self.page_size):
            self._efetch(batch, "first")
        control = min(self.run.found, default=None) or max(set(self.run.known).difference(pmids), default=None)
        for batch in batches([pmid for pmid in pmids if pmid not in self.run.found], self.page_size):
            received = self._efetch([*batch, control] if control else batch, "again")
            if not received and (control in self.run.found or len(self.run.known.keys() & batch) > 1):
                raise Incomplete("PubMed answers with an empty set for records that it had.", len(batch))

    def _efetch(self, pmids: Sequence[str], occasion: str) -> list[str]:
        with self.asking(self._request("efetch", id=",".join(pmids), retmode="xml"), occasion) as reply:
            records = [item for item in pubmed.read(reply.path) if isinstance(item, Record)]
        received = [record.key for record in records]
        self.run.aliases.update(str(doi).lower() for record in records if (doi := record.fields.get("doi")))
        if set(received).difference(self.run.found):
            self.run.pages.append(reply.path)
        self.run.got(received)
        return received

    def _request(self, utility: str, **form: Any) -> Request:
        identity = {"db": "pubmed", "tool": "vivo-ingest", "email": self.settings.email}
        return Request(self.at(f"{utility}.fcgi"), form=identity | form)


def _page(reply: Reply, start: int, may_be_empty: bool = False) -> Page:
    """A search that finds nothing has not been loosened. But unless it `may_be_empty`, a note means a mistake in it."""
    pmids: list[str] = []
    counts: list[str] = []
    notes: list[tuple[str, str]] = []
    for element in elements(reply.path, ["Id", "Count", "ERROR", *LOOSENED]):
        tag, text = element.tag, text_of(element) or ""
        if tag == "ERROR":
            raise InputError(f"{reply.path} is an error: {text}")
        if tag not in LOOSENED:
            (pmids if tag == "Id" else counts).append(text)
        elif tag != "OutputMessage" or "ignored" in text:  # most messages are harmless, such as "No items found."
            notes.append((tag, text))
    total = count_in(reply, counts[0] if counts else None)
    # With no hits, PhraseNotFound is merely how PubMed says so.
    if notes and (total or not (may_be_empty or all(tag == "PhraseNotFound" for tag, _ in notes))):
        raise Loosened(notes)
    return Page(pmids, total, next_offset(start, pmids, total))


def _day(day: date) -> str:
    return day.isoformat().replace("-", "/")
