"""Production for commands between nights. If `cache/` was deleted, it is made again from a new snapshot."""

from ingest.model.shapes.catalog import load_catalog
from ingest.pipeline.tables import Tables
from ingest.production.mirroring import mirror_of
from ingest.review.session import ReviewSession


def attach_production(session: ReviewSession) -> None:
    """Gives the session the shapes, and the night's mirror with all its `facts` but those of suppressed people."""
    db, site = session.db, session.folders.site()
    mirror = mirror_of(session.folders, site, session.night.number)
    load_catalog(db, site.shapes)
    mirror.attach(db, site.shapes)
    db.create_views({"facts": "from all_facts"})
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
