"""`export`: staging or production as RDF, CERIF or tables."""

from pathlib import Path

from ingest.accumulate import accumulate
from ingest.errors import UsageError, suggestion
from ingest.export.hidden import leave_out_hidden
from ingest.rdf.reader import read_shapes
from ingest.review.desk import Desk
from ingest.review.mirrored import attach_production
from ingest.staging.graphs import as_stored, changed_triples, laid_over

FORMATS = ("nt", "cerif", "csv", "parquet")


def export(desk: Desk, format: str, out: Path, production: bool, with_hidden: bool) -> None:
    """`out` is a file for nt and cerif, and a folder for tables."""
    if format not in FORMATS:
        raise UsageError(f'There is no format "{format}". {suggestion(format, FORMATS)}')
    site, db = desk.folders.site(), desk.db
    attach_production(desk)
    desk.counts()
    quads = as_stored(db, laid_over("all_triples", f"({changed_triples(db, pending=not production)})"))
    db.make("exported", f"select distinct * from ({quads})")
    db.run("drop table triples; alter table exported rename to triples")
    db.drop("facts", "entities", *(f"rows_{kind}" for kind in site.shapes.kinds), what="view")
    if not with_hidden:
        leave_out_hidden(db, site.config.language)
    if format == "nt":
        return db.write_lines("select statement(s, p, o) as text from triples order by text", out)
    read_shapes(db, site.config.language)
    accumulate(db, site.shapes)
    if format == "cerif":
        from ingest.export.cerif import write_cerif

        return write_cerif(db, out, site.config.language)
    from ingest.export.tables import write_tables

    write_tables(db, site.shapes, out, format)
    return None
