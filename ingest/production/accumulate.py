"""Accumulators: production's entities of each kind, with what matching needs."""

import re

from ingest.model.shapes.model import Shapes
from ingest.model.shipped import accumulator_queries
from ingest.pipeline.tables import Tables, named
from ingest.rdf.reader import as_rows


def accumulate(db: Tables, shapes: Shapes) -> None:
    """Makes `rows_KIND` for every kind from `facts`, and the accumulators."""
    for kind in shapes.kinds.values():
        db.make(f"rows_{kind.name}", as_rows(kind))
    define_accumulators(db, shapes)


def define_accumulators(db: Tables, shapes: Shapes) -> None:
    db.create_views(accumulator_views(shapes))


def accumulator_views(shapes: Shapes) -> dict[str, str]:
    """The view `known_NAME` for each query in accumulators/, which sees `rows_KIND` as KIND."""
    views = {}
    for name, query in accumulator_queries().items():
        used = [kind for kind in shapes.kinds if re.search(rf"\b{kind}\b", query)]
        tables = ", ".join(f"{named(kind)} as not materialized (from rows_{kind})" for kind in used)
        views[f"known_{name}"] = f"with {tables} from (\n{query}\n)"
    return views
