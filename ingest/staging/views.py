"""Staging for commands between nights."""

from ingest.errors import IngestError, UsageError
from ingest.folders import Folders
from ingest.review.desk import Desk, open_desk
from ingest.review.mirrored import attach_production
from ingest.staging.cache import AS_IS, EXTERNAL, Cache
from ingest.staging.editions import Edition
from ingest.staging.place import Place, is_external


def current_store(desk: Desk, *, with_adds: bool = False) -> Place:
    """Brings staging up to date with the desk. Give `with_adds` for a query that may see `ingest:adds`."""
    cache = Cache(desk.folders)
    if cache.place == EXTERNAL:
        return _current_external_store(desk, cache)
    edition = cache.find_staging(desk.db, desk.night.number, with_adds)
    if not edition:
        attach_production(desk)
        with desk.folders.locked("staging", wait=True):
            edition = _current_edition(desk, cache, with_adds)
    return Place(edition.folder / "store")


def production_store(desk: Desk) -> Place:
    """A local store whose default graph has none of the pending changes. Attach production first."""
    with desk.folders.locked("staging", wait=True):
        return Place(_current_edition(desk, Cache(desk.folders, AS_IS)).folder / "store")


def _current_external_store(desk: Desk, cache: Cache) -> Place:
    from ingest.staging.external import ExternalStore

    folders = desk.folders
    with ExternalStore(folders.site(), folders.root) as store:
        edition = cache.find_staging(desk.db, desk.night.number)
        if not edition or not store.holds(edition):
            attach_production(desk)
            with folders.locked("staging", wait=True):
                if folders.night().number == desk.night.number:  # else the store belongs to a later night by now
                    store.catch_up(desk.db, _current_edition(desk, cache))
    return Place(folders.root, external=True)


def _current_edition(desk: Desk, cache: Cache, with_adds: bool = False) -> Edition:
    if edition := cache.find_staging(desk.db, desk.night.number, with_adds):
        return edition
    desk.night.attach(desk.db, ["links"])
    desk.counts()
    edition = cache.update_staging(desk.db, desk.night.number, with_adds)
    cache.drop_old()
    return edition


def send_night(folders: Folders) -> None:
    """Brings an external store up to date with a night that has been published."""
    if is_external(folders.config_file):
        try:
            with open_desk(folders) as desk:
                current_store(desk)
        except IngestError as error:
            failure = UsageError if isinstance(error, UsageError) else IngestError
            raise failure(f"The night is done, but the staging store is behind: {error}") from error
