"""Production for commands between nights. If `cache/` was deleted, it is made again from a new snapshot."""

from ingest.production.mirroring import mirror_of
from ingest.rdf.neighbourhood import fetch_none
from ingest.review.desk import Desk
from ingest.shapes.catalog import load_catalog
from ingest.tables import Tables


def attach_production(desk: Desk) -> None:
    """Gives the desk the shapes, and the night's mirror with all its `facts` but those of suppressed people."""
    db, site = desk.db, desk.folders.site()
    mirror = mirror_of(desk.folders, site, desk.night.number)
    load_catalog(db, site.shapes)
    mirror.load_classes(db)
    mirror.attach(db, site.shapes)
    mirror.view(db, "facts", "facts")
    fetch_none(db)
    if db.has("from suppressed_nodes"):
        _leave_out_suppressed(db)


def _leave_out_suppressed(db: Tables) -> None:
    """Until their removal is applied, production still has them."""
    views = "select view_name from duckdb_views() where regexp_matches(view_name, '^(rows|known)_') order by 1"
    shown = {"facts": "entity"} | dict.fromkeys(db.column(views), "iri")
    for view, column in shown.items():
        unlinked = " and coalesce(value not in (from withheld_nodes), true)" * (view == "facts")
        db.run(f"""
            drop view if exists whole_{view}; alter view {view} rename to whole_{view};
            create view {view} as from whole_{view} where {column} not in (from withheld_nodes){unlinked}""")
