"""Hands the engine's two steps to a Spark cluster. Nothing of Spark is loaded unless the site has chosen it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ingest.config.model import Config
from ingest.pipeline.tables import Tables
from ingest.site.folders import Folders


@contextmanager
def chosen_engine(db: Tables, config: Config, folders: Folders) -> Iterator[None]:
    """Gives the tables the engine that the configuration names, for the length of the block."""
    if config.engine == "duckdb":
        yield
        return
    from ingest.night.spark.cluster import open_spark

    before = db.engine
    try:
        with open_spark(db, config.spark, folders) as db.engine:
            yield
    finally:
        db.engine = before
