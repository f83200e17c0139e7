"""The first step of a night."""

from contextlib import closing
from pathlib import Path

from ingest.production import open_production
from ingest.production.asserted import keep_asserted
from ingest.shapes.catalog import learn_local_classes
from ingest.site import Site
from ingest.tables import Tables


def take_snapshot(db: Tables, root: Path, site: Site) -> str:
    """Makes `triples(g, s, p, o)`, the asserted ones, and returns when production was like that."""
    with closing(open_production(site.config.production, root)) as production:
        taken = production.snapshot(db)
    learn_local_classes(db, site.shapes, "quads")
    keep_asserted(db)
    return taken
