"""Gets a source's files: from the file system, a database, a query over other files, or a service."""

import datetime
from collections.abc import Sequence
from pathlib import Path

from ingest.config.harvest import Harvest
from ingest.config.model import Source
from ingest.sources.feed import InputFile
from ingest.sources.raw_copies import find_files


def fetch(root: Path, name: str, source: Source, scratch: Path, ids: Sequence[str] = ()) -> list[InputFile]:
    """`root` is the workspace. `ids` are those that a harvest's `ids_from` names."""
    if source.harvest:
        from ingest.sources.harvest import harvest

        today = datetime.datetime.now(datetime.UTC).date()
        pages = harvest(source.format, harvest_settings(root, source.harvest), harvest_folder(root, name), ids, today)
        return [InputFile(page.name, page) for page in pages]
    if not source.query:
        return find_files(root, source)
    result = scratch / "query.parquet"
    if source.database:
        from ingest.sources.database import fetch_query

        fetch_query(database_url(root, source.database), source.query, result)
    else:
        from ingest.sources.joining import run_query

        run_query({table: root / path for table, path in source.inputs.items()}, source.query, result)
    return [InputFile("the query's result", result)]


def dropped_ids(root: Path, name: str, source: Source, ids: Sequence[str]) -> dict[str, str]:
    """The ids for which the source's harvest has nothing, each with the reason."""
    if not source.harvest:
        return {}
    from ingest.sources import harvest

    return harvest.dropped_ids(source.format, source.harvest, harvest_folder(root, name), ids)


def harvest_folder(root: Path, name: str) -> Path:
    return root / "state" / "harvests" / name


def harvest_settings(root: Path, settings: Harvest) -> Harvest:
    return settings.model_copy(update={"ca_file": str(root / settings.ca_file)}) if settings.ca_file else settings


def database_url(root: Path, url: str) -> str:
    """An SQLite file is named relative to the workspace, like any other."""
    scheme, _, path = url.partition(":///")
    return f"{scheme}:///{root / path}" if scheme == "sqlite" and path and not path.startswith("file:") else url
