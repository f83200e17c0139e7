"""Staging as it stands for one snapshot and one set of lines. Each edition is a folder, made from an earlier one."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ingest.sql import parquet
from ingest.staging.delta import find_delta, find_moves
from ingest.staging.graphs import as_stored, laid_over, overlay_quads
from ingest.staging.names import ADDS
from ingest.staging.store import build_store, change_store, copy_store
from ingest.tables import Tables

REBUILD_SHARE = 0.5  # of the quads; removing one costs about as much as loading two
FEW_QUADS = 10_000  # a delta this small is never worth a rebuild
COMPACT_EVERY = 8  # an update adds two files to each index, and from twenty RocksDB holds writers back


@dataclass(frozen=True)
class Edition:
    folder: Path
    mirror: str  # the edition of production that lies under the overlay
    size: int  # in quads, when it was last built
    removed: int = 0  # since then
    updates: int = 0

    @classmethod
    def read(cls, folder: Path) -> "Edition | None":
        """None for a folder that was being deleted when its command was killed."""
        try:
            return cls(folder, **json.loads((folder / "edition.json").read_text(encoding="utf-8")))
        except FileNotFoundError:
            return None

    def write(self) -> None:
        about = {key: value for key, value in asdict(self).items() if key != "folder"}
        (self.folder / "edition.json").write_text(json.dumps(about), encoding="utf-8")

    @property
    def overlay(self) -> str:
        return parquet(self.folder, "overlay")

    def quads(self, db: Tables) -> str:
        """A query for all that it holds, given its `all_triples`."""
        return as_stored(db, laid_over("all_triples", self.overlay))

    def outgrown_by(self, changes: int) -> bool:
        return changes > REBUILD_SHARE * self.size + FEW_QUADS


def begin_edition(
    db: Tables, folder: Path, earlier: Sequence[Edition], *, adds_in_default: bool = False
) -> tuple[Edition, Edition | None]:
    """Returns the new edition, and the one that `staging_delta` leads from, unless it is better built anew."""
    mirror, parent = db.tuples("select edition::varchar, parent::varchar from mirror_edition")[0]
    db.save(overlay_quads(db, adds_in_default=adds_in_default), folder / "overlay.parquet")
    overlay = parquet(folder, "overlay")
    base = next((edition for edition in reversed(earlier) if edition.mirror in (mirror, parent)), None)
    shifted = "shifted" if base and base.mirror != mirror else "(from shifted limit 0)"
    if base and not base.outgrown_by(db.value(f"select count(*) from {shifted}")):
        find_moves(db, base.overlay, overlay)
        if not base.outgrown_by(db.value("select count(*) from overlay_moves where not comes")):
            find_delta(db, base.overlay, overlay, shifted)
            return replace(base, folder=folder, mirror=mirror), base
        db.drop("overlay_moves")
    return Edition(folder, mirror, _size(db, overlay)), None


def make_local_edition(db: Tables, folder: Path, earlier: Sequence[Edition]) -> None:
    """Its Oxigraph store is the folder `store`."""
    edition, base = begin_edition(db, folder, earlier)
    # Oxigraph keeps the text of terms that have gone, so only a rebuild gives their room back.
    if base and not base.outgrown_by(base.removed):
        copy_store(base.folder / "store", folder / "store")
        if db.has("from staging_delta"):
            removed = db.value("select count(*) from staging_delta where not comes")
            edition = replace(edition, removed=base.removed + removed, updates=base.updates + 1)
            change_store(db, "staging_delta", folder / "store", compact=edition.updates % COMPACT_EVERY == 0)
    else:
        edition = Edition(folder, edition.mirror, _size(db, edition.overlay))
        # A store that is mostly adds is built anew as soon as they are applied.
        lasts = not edition.outgrown_by(db.value(f"select count(*) from {edition.overlay} where g = '{ADDS}'"))
        build_store(db, edition.quads(db), folder / "store", compact=lasts)
    db.drop("staging_delta")
    edition.write()


def _size(db: Tables, overlay: str) -> int:
    return int(db.value(f"select (select count(*) from all_triples) + (select count(*) from {overlay})"))
