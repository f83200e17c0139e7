"""Production for commands between nights. If `cache/` was deleted, it is made again from a new snapshot."""

from ingest.production.mirroring import mirror_of
from ingest.rdf.neighbourhood import fetch_none
from ingest.review.desk import Desk
from ingest.shapes.catalog import load_catalog


def attach_production(desk: Desk) -> None:
    """Gives the desk's tables the shapes, and the night's mirror with all its `facts`."""
    db, site = desk.db, desk.folders.site()
    mirror = mirror_of(desk.folders, site, desk.night.number)
    load_catalog(db, site.shapes)
    mirror.load_classes(db)
    mirror.attach(db, site.shapes)
    mirror.view(db, "facts", "facts")
    fetch_none(db)
