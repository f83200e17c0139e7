"""What lies where in a workspace."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.config.file import unchecked_settings
from ingest.errors import IngestError, UsageError
from ingest.state.database import Database
from ingest.state.nights import Night, Nights
from ingest.state.runs import Runs
from ingest.state.suppressions import is_overtaken

if TYPE_CHECKING:
    from ingest.pipeline.tables import Tables
    from ingest.site import Site


class Folders:
    """A workspace's files. Nothing is read before it is needed, so that quick commands stay quick."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.config_file = self.root / "ingest.toml"
        self.pending, self.state, self.cache = (self.root / name for name in ("pending", "state", "cache"))
        if not self.config_file.is_file():
            raise UsageError(
                f"{self.root} has no ingest.toml. Name a workspace with -C DIR, or make one: vivo-ingest init"
            )

    @cached_property
    def database(self) -> Database:
        return Database(self.state / "state.sqlite")

    @cached_property
    def nights(self) -> Nights:
        return Nights(self.state / "nights", self.database)

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.state / "runs", self.database)

    def night(self) -> Night:
        if night := self.nights.current():
            return night
        raise IngestError("No night has run here yet. Run: vivo-ingest nightly")

    def is_overtaken(self) -> bool:
        """Whether the suppression list has changed since the last night."""
        night = self.nights.current()
        return night is not None and is_overtaken(self.database, night.report)

    def site(self, *, with_key: bool = True) -> "Site":
        from ingest.model.shapes.compile import load_shapes
        from ingest.site import Site
        from ingest.site.loading import load_config

        shapes = load_shapes(self.root / "ontology")
        config = load_config(self.config_file, shapes)
        key = config.iri_key or (
            self.database.value("select value from secrets where name = 'iri_key'") if with_key else ""
        )
        return Site(config, shapes, key, self.state / "models")

    @contextmanager
    def tables(self) -> Iterator["Tables"]:
        from tempfile import TemporaryDirectory

        from ingest.pipeline.tables import MEMORY, MEMORY_FORM, Tables

        memory = str(unchecked_settings(self.config_file).get("memory", MEMORY))
        if not re.match(MEMORY_FORM, memory):
            raise UsageError(f'{self.config_file}: memory must be a size, such as "{MEMORY}".')
        self.cache.mkdir(exist_ok=True, mode=0o700)
        with TemporaryDirectory(prefix="spill-", dir=self.cache) as spill, Tables(Path(spill), memory) as db:
            yield db

    @contextmanager
    def locked(self, name: str = "work", *, wait: bool = False) -> Iterator[None]:
        """The system holds the lock, so it goes with a process that is killed."""
        from filelock import FileLock, Timeout

        self.state.mkdir(exist_ok=True, mode=0o700)
        lock = FileLock(self.state / f"{name}.lock")
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            raise IngestError(
                "A night or an apply is running in this workspace. Try again when it has finished."
            ) from None
        try:
            yield
        finally:
            lock.release()


def fresh_folder(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    return path
