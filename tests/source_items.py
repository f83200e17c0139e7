"""Reads small files through a format, for the tests of the formats."""

import json

from ingest.config.mapping import Mapping
from ingest.sources.formats import FORMATS
from ingest.sources.record import Record


def items_of(format, path, kind=None, mapping=None):
    return list(FORMATS[format].read(path, kind, mapping and Mapping.model_validate(mapping)))


def written(folder, content, name="input"):
    path = folder / name
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def records(items, kind):
    """The fields by key. A nested account never outranks a record's own."""
    own = [item for item in items if isinstance(item, Record) and item.kind == kind]
    return {item.key: item.fields for item in sorted(own, key=lambda item: not item.extra)}


def counted(items):
    return [type(item).__name__ for item in items if not getattr(item, "extra", False)]
