"""Reads Activity Insight (Digital Measures, Faculty Success) XML, by a mapping that a site can adjust."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from ingest.config.mapping import Mapping
from ingest.model.shapes.model import Shapes
from ingest.sources.formats import mapped_xml
from ingest.sources.record import Item


def preset() -> Mapping:
    return Mapping.model_validate(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")))


def read(path: Path, kind: str | None, mapping: Mapping | None, shapes: Shapes | None = None) -> Iterator[Item]:
    return mapped_xml.read(path, kind, (mapping or Mapping()).over(preset()), shapes)
