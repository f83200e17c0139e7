"""Which source's keys each `*_id` field holds."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.site import Site
from ingest.sources.references import key_columns


@step(reads="delivered_records delivered_cells", makes="key_columns", versioned_by_content="key_columns")
def find_key_columns(db: Tables, site: Site) -> None:
    found = key_columns(db, site.config.sources, site.shapes, "delivered_records", "delivered_cells")
    rows = [(*column, " or ".join(sources)) for column, sources in found.items()]
    db.load("key_columns", "source varchar, kind varchar, field varchar, keys_of varchar", rows)
