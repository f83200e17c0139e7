"""The formats that a source can have. Each reader is loaded when first used."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ingest.config.mapping import Mapping
from ingest.errors import UsageError, suggestion
from ingest.model.shapes.model import Shapes
from ingest.sources.record import Item


@dataclass(frozen=True)
class Format:
    """`kind` is what it mainly holds. A `listing` names all that exists, so a missing record has gone.

    A `mapped` format is told the source's kind and mapping, and the site's shapes if it has its own.
    """

    module: str
    kind: str | None = "publications"
    listing: bool = False
    mapped: bool = False

    def read(
        self, path: Path, kind: str | None = None, mapping: Mapping | None = None, shapes: Shapes | None = None
    ) -> Iterator[Item]:
        read = import_module(self.module if "." in self.module else f"{__name__}.{self.module}").read
        items: Iterator[Item] = read(path, kind, mapping, shapes) if self.mapped else read(path)
        return items


FORMATS = {
    "table": Format("table", kind=None, listing=True),
    "pubmed": Format("pubmed"),
    # Bibliographic formats
    "crossref": Format("crossref"),
    "openalex": Format("openalex"),
    "datacite": Format("datacite"),
    "oai-pmh": Format("oai_pmh"),
    "wos": Format("wos"),
    "scopus": Format("scopus"),
    "bibtex": Format("bibtex"),
    "ris": Format("ris"),
    # Research information systems and registries
    "orcid": Format("orcid"),
    "nih-reporter": Format("nih_reporter", kind="grants"),
    "nsf-awards": Format("nsf_awards", kind="grants"),
    "ror": Format("ror", kind="organizations"),
    "cerif": Format("cerif"),
    "pure": Format("pure"),
    "elements": Format("elements"),
    "activity-insight": Format("activity_insight", listing=True, mapped=True),
    "xml": Format("mapped_xml", kind=None, listing=True, mapped=True),
    "json": Format("mapped_json", kind=None, listing=True, mapped=True),
    "rdf": Format("rdf", listing=True, mapped=True),
}
ENTRY_POINTS = "vivo_ingest.formats"


def find_format(name: str) -> Format:
    """One of ours, or a `Format` that another package offers under the entry point group `vivo_ingest.formats`."""
    if name in FORMATS:
        return FORMATS[name]
    from importlib.metadata import entry_points

    offered = entry_points(group=ENTRY_POINTS)
    if name not in offered.names:
        raise UsageError(f'"{name}" is unknown. {suggestion(name, [*FORMATS, *sorted(offered.names)])}')
    found: Format = offered[name].load()
    return found
