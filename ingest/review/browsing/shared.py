"""Shares one browsing session among threads, and keeps it up to date with the workspace."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import RLock
from typing import TypeVar

from ingest.errors import IngestError
from ingest.review.browsing.session import BrowsingSession
from ingest.review.session import ReviewSession, open_session
from ingest.site.folders import Folders

T = TypeVar("T")


class NoNight(IngestError):
    """No night has run in the workspace, so there is nothing to browse yet."""


class SharedSession:
    """Loads the current night when it is first used, and again after each new night. Close it when done."""

    def __init__(self, folders: Folders, enforce_suppressions: Callable[[], object]) -> None:
        self._folders, self._enforce_suppressions = folders, enforce_suppressions
        self._watcher = sqlite3.connect(folders.database.path, timeout=60, check_same_thread=False)
        self._lock, self._tables = RLock(), ExitStack()
        self._session: BrowsingSession | None = None
        self._session_revision = 0

    def revision(self) -> int:
        """A number that changes whenever any thread or process has written to the workspace's database."""
        with self._lock:
            return int(self._watcher.execute("pragma data_version").fetchone()[0])

    @contextmanager
    def current(self) -> Iterator[BrowsingSession]:
        """The current night with every verdict so far. Other threads wait until the block ends."""
        with self._lock:
            revision = self.revision()
            if self._session is None or revision != self._session_revision:
                self._session, self._session_revision = self._caught_up(), revision
            yield self._session

    def _caught_up(self) -> BrowsingSession:
        self._enforce_suppressions()
        night = self._folders.nights.current()
        if night is None:
            raise NoNight("No night has run here yet. Run: vivo-ingest nightly")
        if self._session and self._session.night.number == night.number:
            self._session.refresh()
            return self._session
        self._session = None
        self._tables.close()
        return BrowsingSession(self._folders, self._tables.enter_context(self._folders.tables()))

    def separate(self) -> AbstractContextManager[ReviewSession]:
        """A session with tables of its own, for slow work that must not keep other threads waiting."""
        return open_session(self._folders)

    def cached_for_night(self, key: str, compute: Callable[[], T]) -> T:
        """A slow result that is kept until the next night. Other threads go on while it is computed."""
        with self.current() as session:
            cache = session.night_cache
        return cache.get(key, compute)

    def close(self) -> None:
        with self._lock:
            self._tables.close()
            self._watcher.close()
