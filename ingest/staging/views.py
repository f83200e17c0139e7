"""Staging for commands between nights."""

from ingest.errors import IngestError, UsageError
from ingest.review.mirrored import attach_production
from ingest.review.session import ReviewSession, open_session
from ingest.site.folders import Folders
from ingest.staging.cache import AS_IS, EXTERNAL, Cache
from ingest.staging.editions import Edition
from ingest.staging.place import Place, is_external


def current_store(session: ReviewSession, *, with_adds: bool = False) -> Place:
    """Brings staging up to date with the desk. Give `with_adds` for a query that may see `ingest:adds`."""
    cache = Cache(session.folders)
    if cache.place == EXTERNAL:
        return _current_external_store(session, cache)
    edition = cache.find_staging(session.db, session.night.number, with_adds)
    if not edition:
        attach_production(session)
        with session.folders.locked("staging", wait=True):
            edition = _current_edition(session, cache, with_adds)
    return Place(edition.folder / "store")


def production_store(session: ReviewSession) -> Place:
    """A local store whose default graph has none of the pending changes. Attach production first."""
    with session.folders.locked("staging", wait=True):
        return Place(_current_edition(session, Cache(session.folders, AS_IS)).folder / "store")


def _current_external_store(session: ReviewSession, cache: Cache) -> Place:
    from ingest.staging.external import ExternalStore

    folders = session.folders
    with ExternalStore(folders.site(), folders.root) as store:
        edition = cache.find_staging(session.db, session.night.number)
        if not edition or not store.holds(edition):
            attach_production(session)
            with folders.locked("staging", wait=True):
                if folders.night().number == session.night.number:  # else the store belongs to a later night by now
                    store.catch_up(session.db, _current_edition(session, cache))
    return Place(folders.root, external=True)


def _current_edition(session: ReviewSession, cache: Cache, with_adds: bool = False) -> Edition:
    if edition := cache.find_staging(session.db, session.night.number, with_adds):
        return edition
    session.runner.give_query("links", f"from {session.night.table('links')}")
    session.runner.need("net", "entity_sources")
    edition = cache.update_staging(session.db, session.night.number, with_adds)
    cache.drop_old()
    return edition


def send_night(folders: Folders) -> None:
    """Brings an external store up to date with a night that has been published."""
    if is_external(folders.config_file):
        try:
            with open_session(folders) as session:
                current_store(session)
        except IngestError as error:
            failure = UsageError if isinstance(error, UsageError) else IngestError
            raise failure(f"The night is done, but the staging store is behind: {error}") from error
