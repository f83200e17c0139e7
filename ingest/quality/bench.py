"""Tables in which a source can be read outside a night."""

from ingest.model.shapes.catalog import load_catalog
from ingest.model.shapes.model import Shapes
from ingest.pipeline.tables import Tables
from ingest.quality.intake import define_record_ids, start_reading
from ingest.quality.tables import HEADERS, LAST_DAYS, OVERRIDES
from ingest.site.settings import CHOICES
from ingest.state.nights import Night
from ingest.state.report import source_reports
from ingest.state.tables import CELLS, RECORDS


def prepare_bench(db: Tables, shapes: Shapes, night: Night | None = None) -> None:
    """It knows the night's records, but no override and no choice between sources."""
    load_catalog(db, shapes)
    for table, columns in (
        ("overrides", OVERRIDES),
        ("last_headers", HEADERS),
        ("choices", CHOICES),
        ("last_days", LAST_DAYS),
    ):
        db.load(table, columns)
    if night:
        night.attach(db, ("records", "cells"), prefix="last_")
    else:
        db.load("last_records", RECORDS)
        db.load("last_cells", CELLS)
    define_record_ids(
        db, {name: report.origin for name, report in source_reports(night.report if night else {}).items()}
    )
    start_reading(db, shapes)
