"""A configured source together with the files that it is read from tonight."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ingest.config.model import Source
from ingest.model.shapes.inputs import COMPOSITES, inputs_of
from ingest.model.shapes.model import Shapes
from ingest.sources.formats import find_format
from ingest.state.tables import NOTED

# Every format is first brought into these three tables. Rows with the same cells have the same `content`, a hash.
# `mapped` has a space between its fields.
RAW_ROWS = (
    "row bigint, file integer, place varchar, kind varchar, key varchar, extra boolean, deleted boolean, "
    "mapped varchar, content bigint"
)
RAW_CELLS = "row bigint, content bigint, kind varchar, field varchar, detail varchar, n integer, value varchar"
RAW_FINDINGS = f"file integer, {NOTED}, rule varchar"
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
    cache: Path | None = None  # where to keep what was parsed, if the files are raw copies
    keyless: bool = False  # rows need no key, since no later night will look for them
    headers: list[str] = field(default_factory=list)  # if given, a table with other columns is not read

    @property
    def kind(self) -> str:
        return kind_of(self.source)

    @property
    def absent(self) -> str:
        return absent_means(self.source)

    def mapped(self, kind: str, fields: Iterable[str]) -> str:
        """The fields that a row speaks of: the source's constants too, and each composite as its parts."""
        names, shape = set(fields), self.shapes.kinds.get(kind)
        if self.source.constants and shape and kind == self.kind:
            inputs = inputs_of(self.shapes, shape)
            names |= {inputs[name].field for name in self.source.constants}
        for composite, parts in COMPOSITES.items():
            if composite in names and shape and composite not in shape.fields and parts[0] in shape.fields:
                names = names - {composite} | set(parts)
        return " ".join(sorted(names))


def kind_of(source: Source) -> str:
    """The kind that a source mainly holds."""
    mapped = [records.kind for records in (source.mapping, *source.mapping.records.values())] if source.mapping else []
    return next(filter(None, [source.kind, *mapped, find_format(source.format).kind]), "")


def is_listing(source: Source) -> bool:
    """Whether the source names all that exists each night."""
    if source.harvest:
        from ingest.sources import harvest

        return harvest.is_listing(source.format, source.harvest)
    return find_format(source.format).listing


def absent_means(source: Source) -> str:
    return source.absent or ("retract" if is_listing(source) else "keep")


def files_are(source: Source) -> str:
    return source.files or ("parts" if is_listing(source) else "updates")
