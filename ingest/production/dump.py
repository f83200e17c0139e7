"""A production that we see only through its nightly backup."""

import datetime
from pathlib import Path

from ingest.errors import IngestError
from ingest.production.base import Production
from ingest.rdf.dumps import read_rdf
from ingest.tables import Tables


class Dump(Production):
    def __init__(self, path: Path) -> None:
        self.path = path

    def snapshot(self, db: Tables) -> str:
        taken = self._written_at()
        read_rdf(db, self.path, "quads")
        return taken

    def check(self) -> str:
        return f"the dump {self.path.name} was written at {self._written_at()[:16].replace('T', ' ')} UTC"

    def _written_at(self) -> str:
        if not self.path.is_file():
            raise IngestError(f"The dump {self.path} does not exist. For an empty VIVO, make an empty file.")
        return datetime.datetime.fromtimestamp(self.path.stat().st_mtime, datetime.UTC).isoformat(
            timespec="microseconds"
        )
