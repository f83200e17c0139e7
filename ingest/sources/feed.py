"""A configured source together with the files that it is read from tonight."""

from dataclasses import dataclass, field
from pathlib import Path

from ingest.config.model import Source
from ingest.shapes.model import Shapes
from ingest.sources.formats import FORMATS

# Every format is first brought into these two tables. A cell with a null value marks its field as unknown.
RAW_ROWS = "row bigint, file integer, place varchar, kind varchar, key varchar, extra boolean, deleted boolean, mapped varchar[]"
RAW_CELLS = "row bigint, field varchar, detail varchar, n integer, value varchar"
ROWS_PER_FILE = 1 << 32


@dataclass(frozen=True)
class InputFile:
    """`name` is what the operator calls the file; `path` is where its content lies, which may be a raw copy."""

    name: str
    path: Path


@dataclass(frozen=True)
class Feed:
    name: str
    source: Source
    shapes: Shapes
    files: list[InputFile]
    lookup_files: dict[str, InputFile] = field(default_factory=dict)
    keyless: bool = False  # rows need no key, since no later night will look for them

    @property
    def kind(self) -> str:
        return kind_of(self.source)

    @property
    def absent(self) -> str:
        return self.source.absent or ("retract" if FORMATS[self.source.format].listing else "keep")


def kind_of(source: Source) -> str:
    return source.kind or FORMATS[source.format].kind or ""


def files_are(source: Source) -> str:
    return source.files or ("parts" if FORMATS[source.format].listing else "updates")
