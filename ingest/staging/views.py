"""Production and staging for commands between nights.

If `cache/` was deleted, they are made again from a new snapshot.
"""

from pathlib import Path

from ingest.production.mirror import Mirror
from ingest.review.desk import Desk
from ingest.shapes.catalog import load_catalog
from ingest.staging.cache import Cache


def attach_production(desk: Desk) -> None:
    """Gives the desk's tables the shapes, and the night's `triples`, `facts` and accumulators."""
    folders, night = desk.folders, desk.night.number
    cache, site = Mirror(folders), folders.site()
    if not cache.production(night).exists():
        from ingest.accumulate import accumulate
        from ingest.production.snapshot import take_snapshot
        from ingest.rdf.reader import read_shapes

        with folders.locked(), folders.tables() as db:
            load_catalog(db, site.shapes)
            take_snapshot(db, folders.root, site)
            read_shapes(db, site.config.language)
            accumulate(db, site.shapes)
            cache.save_production(db, night)
    load_catalog(desk.db, site.shapes)
    cache.attach_production(desk.db, night)


def current_store(desk: Desk) -> Path:
    cache = Cache(desk.folders)
    if store := cache.find_staging(desk.db, desk.night.number):
        return store
    attach_production(desk)
    desk.night.attach(desk.db, ["links"])
    desk.counts()
    with desk.folders.locked("staging", wait=True):
        store = cache.update_staging(desk.db, desk.night.number)
        cache.drop_old()
    return store
