"""The store that VIVO shows: how to take a snapshot of it, and how to write to it."""

from pathlib import Path

from ingest.config.model import Production as Settings
from ingest.production.base import Production


def open_production(settings: Settings, folder: Path) -> Production:
    if settings.kind == "embedded":
        from ingest.production.embedded import Embedded

        return Embedded(
            folder / "state" / "production", folder / settings.seed if settings.seed else None, settings.graph
        )
    from ingest.production.dump import Dump

    dump = Dump(folder / settings.path) if settings.path else None
    if settings.kind == "dump" and dump:
        return dump
    from ingest.production.remote import Remote

    return Remote(settings, folder, dump)
