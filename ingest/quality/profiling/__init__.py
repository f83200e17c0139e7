"""`profile`: what a file or a source really holds, and the rules that would guard it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ingest.config.model import Source
from ingest.errors import InputError, UsageError, suggestion
from ingest.model.shapes.compile import load_shapes
from ingest.pipeline.tables import Row, Tables
from ingest.quality.corrections import last_files
from ingest.quality.profiling.columns import describe_column
from ingest.quality.profiling.grids import load_grid
from ingest.quality.profiling.proposals import propose
from ingest.quality.profiling.relations import find_dependencies, find_joint_outliers, find_keys, take_sample
from ingest.quality.tables import load_macros
from ingest.site.folders import Folders
from ingest.sources.feed import Feed, InputFile
from ingest.sources.fetching import fetch
from ingest.sources.formats import find_format


def profile_file(path: Path, *, format: str = "table", kind: str | None = None, share: float = 0.01) -> Row:
    """No more than `share` of any distribution can lie as far out as an outlier does."""
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    shapes = load_shapes()
    if kind and kind not in (kinds := [whole.name for whole in shapes.whole_kinds]):
        raise UsageError(f'--kind: "{kind}" is unknown. {suggestion(kind, kinds)}')
    if format != "table" and (kind or find_format(format).kind) not in shapes.kinds:
        raise UsageError(f"Say what the records of {path.name} are, as in --kind people.")
    source = Source.model_validate({"format": format, "kind": kind})
    return _profile(Feed("NAME", source, shapes, [InputFile(path.name, path)]), share)


def profile_source(folders: Folders, name: str, *, share: float = 0.01) -> Row:
    """A harvest is not run again: the last night's pages stand for it."""
    site = folders.site(with_key=False)
    source = site.config.sources[name]
    with TemporaryDirectory(prefix="vivo-ingest-") as scratch:
        files = last_files(folders, name) if source.harvest else fetch(folders.root, name, source, Path(scratch))
        return _profile(Feed(name, source, site.shapes, files), share)


def _profile(feed: Feed, share: float) -> Row:
    if not 0 < share < 1:
        raise UsageError("The share for outliers must lie between 0 and 1.")
    with TemporaryDirectory(prefix="vivo-ingest-") as spill, Tables(Path(spill)) as db:
        load_macros(db)
        grid = load_grid(db, feed)
        fields = [describe_column(db, grid, number, share) for number in range(len(grid.headers))]
        take_sample(db)
        found: Row = {
            "rows": grid.rows,
            "broken_rows": grid.broken,
            "fields": fields,
            "keys": find_keys(db, grid, fields),
            "dependencies": find_dependencies(db, grid, fields),
            "joint_outliers": find_joint_outliers(db, grid, fields, share),
        }
    found["proposal"] = propose(feed, found)
    for field in fields:
        del field["scale"]
    return found
