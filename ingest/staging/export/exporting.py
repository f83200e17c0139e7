"""`export`: staging or production as RDF, CERIF or tables."""

from pathlib import Path

from ingest.errors import UsageError, suggestion
from ingest.production.accumulate import accumulate
from ingest.rdf.reader import read_shapes
from ingest.review.mirrored import attach_production
from ingest.review.session import ReviewSession
from ingest.staging.export.hidden import leave_out_hidden
from ingest.staging.graphs import as_stored, changed_triples, laid_over

FORMATS = ("nt", "cerif", "csv", "parquet")


def export(session: ReviewSession, format: str, out: Path, production: bool, with_hidden: bool) -> None:
    """`out` is a file for nt and cerif, and a folder for tables."""
    if format not in FORMATS:
        raise UsageError(f'There is no format "{format}". {suggestion(format, FORMATS)}')
    site, db = session.folders.site(), session.db
    attach_production(session)
    session.runner.need("net")
    quads = as_stored(db, laid_over("all_triples", f"({changed_triples(db, pending=not production)})"))
    db.make("triples", f"select distinct * from ({quads})")
    db.drop("facts", "entities", *(f"rows_{kind}" for kind in site.shapes.kinds), what="view")
    if not with_hidden:
        leave_out_hidden(db, site.config.language)
    if format == "nt":
        return db.write_lines("select statement(s, p, o) as text from triples order by text", out)
    read_shapes(db, site.config.language)
    accumulate(db, site.shapes)
    if format == "cerif":
        from ingest.staging.export.cerif import write_cerif

        return write_cerif(db, out, site.config.language)
    from ingest.staging.export.tables import write_tables

    write_tables(db, site.shapes, out, format)
    return None
