"""The formats that a source can have. Each reader is loaded when first used."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ingest.sources.record import Item


@dataclass(frozen=True)
class Format:
    """`kind` is what it mainly holds. A `listing` names all that exists, so a missing record has gone."""

    module: str
    kind: str | None = "publications"
    listing: bool = False

    def read(self, path: Path) -> Iterator[Item]:
        items: Iterator[Item] = import_module(f"{__name__}.{self.module}").read(path)
        return items


FORMATS = {
    "table": Format("table", kind=None, listing=True),
    "pubmed": Format("pubmed"),
    # Bibliographic formats

    # Research information systems and registries
}
