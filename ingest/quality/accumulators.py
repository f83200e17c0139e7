"""The accumulators as matching sees them. A value that was filled in is no evidence, even once it is in production."""

from ingest.model.shapes.model import Shapes
from ingest.pipeline.runner import EMPTY, Runner
from ingest.pipeline.sql import named, quoted
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.production.accumulate import accumulator_views
from ingest.production.mirror import Mirror
from ingest.site import Site
from ingest.sources.feed import kind_of

ACCUMULATED_AS = {"date": "year", "first_page": "pages", "last_page": "pages"}


@step(reads="", makes="filled_fields")
def list_filled_fields(db: Tables, site: Site) -> None:
    sources = site.config.sources.items()
    rows = [(name, kind_of(source), field) for name, source in sources for field in (*source.fill, *source.fill_with)]
    db.load("filled_fields", "source varchar, kind varchar, field varchar", rows)


@step(reads="all_rows filled_values", makes="accumulators", view=True)
def accumulate(db: Tables, shapes: Shapes) -> None:
    """`accumulators` stands for the views `known_NAME`."""
    views = accumulator_views(shapes)
    for kind, field in db.tuples("select distinct kind, field from filled_values order by all"):
        view, column = f"known_{kind}", ACCUMULATED_AS.get(field, field)
        if view in views and column in db.columns(f"({views[view]})"):
            filled = f"select entity from filled_values where field = {quoted(field)}"
            hidden = f"if(iri in ({filled}), null, {named(column)}) as {named(column)}"
            views[view] = f"select * replace ({hidden}) from ({views[view]})"
    db.create_views(views | {"accumulators": "select 1"})


def save_accumulators(runner: Runner, site: Site, mirror: Mirror) -> None:
    """Commands between nights cannot tell what was filled, so they get a copy of the accumulators that hide it."""
    if runner.version("filled_values") == EMPTY:
        return
    runner.need("accumulators")
    for kind in {kind for kind, *_ in runner.rows("filled_values")}:
        if f"known_{kind}" in accumulator_views(site.shapes):
            runner.db.save(f"from known_{kind}", mirror.folder / f"known_{kind}.parquet")
    assert mirror.notes
    mirror.complete(mirror.notes)
