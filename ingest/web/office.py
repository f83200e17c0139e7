"""All that the server keeps for its one workspace between requests."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock, RLock
from typing import TypeVar

from flask import current_app

from ingest.credentials import host_of
from ingest.errors import IngestError
from ingest.review.desk import open_desk
from ingest.staging.place import Place
from ingest.staging.views import current_store
from ingest.web.accounts import Accounts
from ingest.web.jobs import Jobs
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.settings import Settings
from ingest.workspace import Workspace

T = TypeVar("T")


class NoNight(IngestError):
    pass


class Office:
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.workspace, self.folders, self.settings = workspace, workspace.folders, settings
        self.accounts = Accounts(self.folders.state)
        self.key = secrets.token_urlsafe(24)  # without accounts, tells who started the desk from others on the computer
        self.namespace = self.folders.site().config.namespace
        self.site_name = host_of(self.namespace)
        self.jobs = Jobs(self.folders)
        self._watcher = sqlite3.connect(self.folders.database.path, timeout=60, check_same_thread=False)
        self._desk_lock, self._store_lock, self._tables = RLock(), Lock(), ExitStack()
        self._desk: LoadedDesk | None = None
        self._seen = 0
        self._stores: dict[bool, tuple[int, Place]] = {}

    @property
    def opens_by_key(self) -> bool:
        return self.settings.is_local and not self.accounts.listed()

    def _revision(self) -> int:
        """Moves whenever any thread or process has written to the workspace's database."""
        with self._desk_lock:
            return int(self._watcher.execute("pragma data_version").fetchone()[0])

    @contextmanager
    def desk(self) -> Iterator[LoadedDesk]:
        """The current night with every verdict so far, for one thread at a time."""
        with self._desk_lock:
            revision = self._revision()
            if self._desk is None or revision != self._seen:
                self._desk, self._seen = self._caught_up(), revision
            yield self._desk

    def _caught_up(self) -> LoadedDesk:
        self.workspace.enforce_suppressions()
        night = self.folders.nights.current()
        if night is None:
            raise NoNight("No night has run here yet. Run: vivo-ingest nightly")
        if self._desk and self._desk.night.number == night.number:
            self._desk.refresh()
            return self._desk
        self._desk = None
        self._tables.close()
        return LoadedDesk(self.folders, self._tables.enter_context(self.folders.tables()))

    def store(self, with_adds: bool) -> Place:
        """The staging store. Updating it can take long, so it has tables of its own and the pages go on."""
        with self._store_lock:
            revision = self._revision()
            known = self._stores.get(with_adds)
            # An external store may have been emptied, or be in the middle of an update.
            if not known or known[0] != revision or known[1].external or not known[1].folder.exists():
                self.workspace.enforce_suppressions()
                with open_desk(self.folders) as desk:
                    known = self._stores[with_adds] = revision, current_store(desk, with_adds=with_adds)
            return known[1]

    def for_the_night(self, name: str, find: Callable[[], T]) -> T:
        """A slow result that holds until the next night. The desk is free while it is sought."""
        with self.desk() as desk:
            kept = desk.kept
        if name not in kept:
            kept[name] = find()
        found: T = kept[name]
        return found

    def close(self) -> None:
        self.jobs.wait()
        with self._desk_lock:
            self._tables.close()
            self._watcher.close()


def office() -> Office:
    found: Office = current_app.extensions["office"]
    return found
