"""Feeds VIVO every night. Start with `Workspace`."""

from ingest.errors import IngestError, InputError, UsageError
from ingest.review.filter import Filter
from ingest.workspace import Workspace

__all__ = ["Filter", "IngestError", "InputError", "UsageError", "Workspace"]
