"""A production that we see only through its nightly backup."""

import datetime
from pathlib import Path

from ingest.errors import IngestError
from ingest.pipeline.tables import Tables
from ingest.production.base import Production, Taken
from ingest.production.comparing import compare_lines
from ingest.rdf.dumps import statement_lines
from ingest.terms import MOST_SPECIFIC_TYPE


class Dump(Production):
    def __init__(self, path: Path) -> None:
        self.path = path

    def snapshot(self, db: Tables, last_mark: str) -> Taken:
        at = self._written_at()
        with statement_lines(self.path) as lines:
            mark = compare_lines(db, lines, self.path, last_mark)
        if self._written_at() != at:
            raise IngestError(f"The dump {self.path} is being written, so nothing was changed. Try again later.")
        return Taken(at, mark)

    def check(self) -> str:
        words = f"the dump {self.path.name} was written at {self._written_at()[:16].replace('T', ' ')} UTC"
        if self._mixes_in_inferences():
            words += "; it has inferences and no graph names to tell them by, so export it as N-Quads or TriG"
        return words

    def _mixes_in_inferences(self) -> bool:
        """Only the reasoner gives a most specific type, so the first one shows where inferences are."""
        mark = f" <{MOST_SPECIFIC_TYPE}> <".encode()
        with statement_lines(self.path) as lines, lines.open("rb") as file:
            first = next((line for line in file if mark in line), b"")
        return first.partition(mark)[2].count(b">") == 1

    def _written_at(self) -> str:
        if not self.path.is_file():
            raise IngestError(f"The dump {self.path} does not exist. For an empty VIVO, make an empty file.")
        return datetime.datetime.fromtimestamp(self.path.stat().st_mtime, datetime.UTC).isoformat(
            timespec="microseconds"
        )
