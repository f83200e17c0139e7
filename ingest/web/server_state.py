"""All that the server keeps for its one workspace between requests."""

import secrets
from contextlib import AbstractContextManager
from threading import Lock

from flask import current_app

from ingest.config.credentials import host_of
from ingest.review.browsing.session import BrowsingSession
from ingest.staging.place import Place
from ingest.staging.views import current_store
from ingest.web.accounts import Accounts
from ingest.web.jobs import Jobs
from ingest.web.settings import Settings
from ingest.workspace import Workspace


class ServerState:
    def __init__(self, workspace: Workspace, settings: Settings) -> None:
        self.workspace, self.folders, self.settings = workspace, workspace.folders, settings
        self.accounts = Accounts(self.folders.state)
        # While there are no accounts, this key tells whoever started the server from other users of the computer.
        self.key = secrets.token_urlsafe(24)
        self.namespace = self.folders.site().config.namespace
        self.site_name = host_of(self.namespace)
        self.shared = workspace.browse()
        self.jobs = Jobs(self.folders, self.shared)
        self._store_lock = Lock()
        self._stores: dict[bool, tuple[int, Place]] = {}  # by `with_adds`, each with the revision that it shows

    @property
    def opens_by_key(self) -> bool:
        return self.settings.is_local and not self.accounts.listed()

    def session(self) -> AbstractContextManager[BrowsingSession]:
        """The current night with every verdict so far, for one thread at a time."""
        return self.shared.current()

    def store(self, with_adds: bool) -> Place:
        """The staging store. Updating it can take long, so that is done in a separate session while pages go on."""
        with self._store_lock:
            revision = self.shared.revision()
            store_revision, store = self._stores.get(with_adds, (None, None))
            # An external store may have been emptied, or be in the middle of an update.
            if store is None or store_revision != revision or store.external or not store.folder.exists():
                self.workspace.enforce_suppressions()
                with self.shared.separate() as session:
                    store = current_store(session, with_adds=with_adds)
                self._stores[with_adds] = revision, store
            return store

    def close(self) -> None:
        self.jobs.wait()
        self.shared.close()


def server_state() -> ServerState:
    found: ServerState = current_app.extensions["server_state"]
    return found
