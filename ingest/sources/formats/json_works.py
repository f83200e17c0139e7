"""What the readers of Crossref, OpenAlex and DataCite share: a file holds replies, bare records or deletions."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.json_input import Object, documents, texts_at
from ingest.sources.formats.works import KIND
from ingest.sources.record import Deleted, Item, Rejected

DELETED = "deleted-keys"  # how a harvest passes on the records that the service no longer has


def read_works(
    path: Path,
    service: str,
    entries_of: Callable[[Path, Object], list[Any] | None],
    item_of: Callable[[Object, str], Item | list[Item]],
) -> Iterator[Item]:
    """`entries_of` gives None for a document that is not the service's. Among others that are, it is one bad record."""
    count, recognised = 0, False
    for document in documents(path):
        if isinstance(document, dict) and DELETED in document:
            recognised = True
            yield from (Deleted(KIND, key, "deletions", extra=True) for key in texts_at(document, DELETED))
            continue
        entries = entries_of(path, document) if isinstance(document, dict) else None
        recognised |= entries is not None
        for entry in [None] if entries is None else entries:
            count += 1
            place = f"record {count}"
            item = item_of(entry, place) if isinstance(entry, dict) else Rejected(place, f"it is no {service} record")
            yield from item if isinstance(item, list) else [item]
        if count > 100 and not recognised:
            break
    if count and not recognised:
        raise InputError(f"{path} is JSON, but not works from {service}. Check `format`.")
