"""`check`: reaches production and reads each source, and changes nothing."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ingest.errors import IngestError
from ingest.merge.claims.deriving import DERIVATIONS
from ingest.model.shapes.mistakes import find_mistakes
from ingest.pipeline.tables import Tables
from ingest.production import open_production
from ingest.quality.bench import prepare_bench
from ingest.quality.intake import read_source
from ingest.site import Site
from ingest.site.folders import Folders
from ingest.sources.feed import Feed
from ingest.sources.fetching import fetch, harvest_settings
from ingest.sources.raw_copies import find_lookup_files
from ingest.sources.references import check_references
from ingest.words import counted


def check(folders: Folders) -> list[dict[str, Any]]:
    """A row for production, each other server and each source: its `name`, whether it is `ok`, and a `message`."""
    mistakes = find_mistakes(folders.root / "ontology", DERIVATIONS)
    site = folders.site(with_key=False)
    with Tables() as db:
        prepare_bench(db, site.shapes)
        results = [_tried("production", partial(_production, folders, site))]
        if mistakes is not None:
            results.append({"name": "ontology", "ok": not mistakes, "message": "\n  ".join(mistakes) or "no mistakes"})
        if site.config.staging:
            results.append(_tried("staging", partial(_staging, folders)))
        if site.config.engine == "spark":
            results.append(_tried("spark", partial(_spark, db, folders, site)))
        return results + [_tried(name, partial(_source, db, folders, site, name)) for name in site.config.sources]


def _tried(name: str, trial: Callable[[], str]) -> dict[str, Any]:
    try:
        return {"name": name, "ok": True, "message": trial()}
    except (IngestError, OSError) as error:
        return {"name": name, "ok": False, "message": str(error)}


def _staging(folders: Folders) -> str:
    from ingest.staging.external import ExternalStore

    with ExternalStore(folders.site(with_key=folders.state.exists()), folders.root) as store:
        return store.check()


def _spark(db: Tables, folders: Folders, site: Site) -> str:
    from ingest.night.spark.cluster import open_spark

    with open_spark(db, site.config.spark, folders) as engine:
        return f"a worker of {site.config.spark.master} read and wrote in {engine.folder.parent}"


def _production(folders: Folders, site: Site) -> str:
    with closing(open_production(site.config.production, folders.root)) as production:
        return production.check()


def _source(db: Tables, folders: Folders, site: Site, name: str) -> str:
    source = site.config.sources[name]
    if source.harvest:
        from ingest.sources.harvest import dropped_ids, reach

        words = reach(source.format, harvest_settings(folders.root, source.harvest))
        for text, problem in dropped_ids(source.format, source.harvest, None).items():
            words += f'; "{text}": {problem}'
        return words
    with TemporaryDirectory(prefix="vivo-ingest-") as scratch:
        files = fetch(folders.root, name, source, Path(scratch))
        feed = Feed(name, source, site.shapes, files, find_lookup_files(folders.root, source))
        reading = read_source(db, feed, today="")
    check_references(db, site.config.sources, site.shapes, name)
    words = f"{counted(reading.read, 'record')} in {counted(len(feed.files), 'file')}"
    if problems := db.value(
        "select count(*) from read_findings where source = $name and level in ('rejected', 'refused')", name=name
    ):
        words += f", {counted(problems, 'problem')}"
    return words + (f"; columns not used: {', '.join(reading.unread_columns)}" if reading.unread_columns else "")
