"""What each service's module fills in, and the means that it has for that."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any, ClassVar

from ingest.config.credentials import without_secrets
from ingest.config.harvest import Harvest
from ingest.errors import InputError
from ingest.model.values import identifiers
from ingest.model.values.refusal import Refused
from ingest.sources.formats.json_input import documents
from ingest.sources.formats.json_works import DELETED
from ingest.sources.harvest.client import BadRequest, Client, Request, Unusable
from ingest.sources.harvest.runs import Run

OVERLAP = timedelta(days=2)  # covers time zones, and records that reach a service's index late


@dataclass(frozen=True)
class Reply:
    """One that was saved before an interruption has no headers."""

    path: Path
    status: int
    headers: Mapping[str, str]

    def json(self) -> Any:
        return next(documents(self.path), None)


class Service:
    name: ClassVar[str]
    default_url: ClassVar[str] = ""
    default_page_size: ClassVar[int] = 100
    max_page_size: ClassVar[int] = 1000
    token_field: ClassVar[str | None] = None
    # The keys of the settings that say what to search for.
    searches_by: ClassVar[tuple[str, ...]] = ("institution", "query", "parameters")
    # The keys of the settings that it heeds, among those that not every service does.
    takes: ClassVar[tuple[str, ...]] = ("unlisted",)
    # The request parameter that `query` and `institution` are sent in.
    query_parameter: ClassVar[str | None] = None
    # Parameters that do not narrow a search. By themselves they would ask for all that the service has.
    options: ClassVar[tuple[str, ...]] = ()
    counts_roughly: ClassVar[bool] = False
    # Its pages together name all that exists, so they must come from one pass and are read as they are.
    is_listing: ClassVar[bool] = False
    suffix = ".json"

    def __init__(self, settings: Harvest, run: Run) -> None:
        self.settings, self.run = settings, run
        self.url = settings.url or self.default_url
        self.page_size = min(settings.page_size or self.default_page_size, self.max_page_size)
        self.client = Client(self.name, self.url, settings, self.rate(), self.token_field)
        if self.default_url and self.suffix == ".json":
            self.client.session.headers["Accept"] = "application/json"

    @classmethod
    def searches(cls, settings: Harvest) -> bool:
        return any(cls.filters(settings) if key == "parameters" else getattr(settings, key) for key in cls.searches_by)

    @classmethod
    def filters(cls, settings: Harvest) -> list[str]:
        """The names of the parameters that are meant to narrow the search."""
        return [name for name, value in settings.parameters.items() if name not in cls.options and value != "false"]

    @classmethod
    def own_parameters(cls, settings: Harvest) -> list[str]:
        """The request parameters that `institution` and `query` fill, and that `parameters` would clash with."""
        return []

    @classmethod
    def is_incremental(cls, settings: Harvest) -> bool:
        return True

    @staticmethod
    def clean_id(text: str) -> str:
        """Raises Refused for what the service could not be asked for."""
        return text

    @staticmethod
    def clean_institution(text: str) -> str:
        return text

    def rate(self) -> float:
        """Requests a second."""
        return 1

    def probe(self) -> str:
        """Makes one cheap request and says what it showed."""
        raise NotImplementedError

    def check_search(self) -> None:
        """Raises Unusable if the service would run a wider search than the settings ask for."""

    def require_heeded(self, names: Sequence[str], count_with: Callable[[Sequence[str]], int]) -> None:
        """For a service that passes over a parameter that it does not know. A real filter leaves something out."""
        everything = count_with([]) if names else 0  # asked first, since the service only grows
        for name in names:
            if count_with([name]) >= everything > 0:
                raise Unusable(
                    f"{self.name} ignores the parameter {name}: it finds all {everything:,} of its records with it. "
                    f"Correct its name or its value, or take it out."
                )

    def search(self) -> None:
        """Adds to the run what the settings search for: all, or what changed since `changed_since`."""
        raise NotImplementedError

    def fetch(self, ids: Sequence[str]) -> None:
        """Adds these to the run, and tells it which of them the service does not have."""
        raise NotImplementedError

    def refresh(self, ids: Sequence[str]) -> None:
        """Between full runs, for ids that were fetched before. Most services cannot cheaply say which changed."""

    def recheck(self, ids: Sequence[str]) -> None:
        """For ids that are no longer wanted: tells the run what the service has deleted of them."""
        self.fetch(ids)

    def deletions(self, keys: Sequence[str]) -> bytes:
        """A page from which the format's reader learns that these records have gone."""
        return json.dumps({DELETED: keys}).encode()

    @property
    def changed_since(self) -> date | None:
        return self.run.plan.since and self.run.plan.since - OVERLAP

    @property
    def institutions(self) -> list[str]:
        return [self.clean_institution(each) for each in self.settings.institution]

    def at(self, path: str) -> str:
        return f"{self.url.rstrip('/')}/{path}"

    @contextmanager
    def asking(self, request: Request, occasion: str = "") -> Iterator[Reply]:
        """The reply, or the one saved for this request and occasion. If the block cannot read it, it is forgotten."""
        name = f"{occasion} {request}"
        saved = (Reply(self.run.path_for(name, status), status, {}) for status in (200, *request.accept))
        if not (reply := next((each for each in saved if each.path.exists()), None)):
            response = self.client.send(request)
            reply = Reply(self.run.path_for(name, response.status), response.status, response.headers)
            self.run.save(reply.path, response.body)
        try:
            yield reply
        except InputError as error:
            reply.path.unlink()
            message = str(error).replace(str(reply.path), f"The reply from {self.name} (HTTP {reply.status})")
            error.args = (without_secrets(message, self.client.secrets),)
            raise error from None

    def fetch_one(self, key: str, request: Request, key_in: Callable[[Reply], str | None]) -> None:
        """A record that was merged into another is answered with that one."""
        with self.unless_refused(key), self.asking(request) as reply:
            if reply.status == 200:
                if not (found := key_in(reply)):
                    raise InputError(f"{reply.path} is not the record {key}.")
                self.run.pages.append(reply.path)
                self.run.got([found])
                self.run.lost(key)
            else:
                self.missing(key)

    @contextmanager
    def unless_refused(self, key: str) -> Iterator[None]:
        """Drops an id that the service finds fault with. If it once took that id, the fault lies elsewhere."""
        try:
            yield
        except BadRequest:
            if key in self.run.answered_before:
                raise
            self.run.dropped[key] = f"{self.name} refuses the id"

    def missing(self, key: str) -> None:
        if key not in self.run.found:
            self.run.dropped.setdefault(key, f"{self.name} has no record with the id")
        self.run.lost(key)

    def missing_unless_seen(self, ids: Sequence[str]) -> None:
        """For ids that are not the keys of their records, and so are told by `run.aliases`."""
        for each in ids:
            if each not in self.run.aliases:
                self.missing(each)


def doi_for_path(text: str) -> str:
    """In an address, a part that is only dots would lead to another page, such as the list of all records."""
    doi = identifiers.doi(text)
    if {".", ".."}.intersection(doi.split("/")):
        raise Refused("is not a DOI")
    return doi


def batches(ids: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))


def quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', " ").replace("\\", " ") + '"'


def all_of(*clauses: str | None) -> str:
    given = [clause for clause in clauses if clause]
    return given[0] if len(given) == 1 else " AND ".join(f"({clause})" for clause in given)
