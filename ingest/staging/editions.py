"""Staging for one snapshot and one set of proposals. Each edition is a folder, made from an earlier one."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from uuid import uuid4

from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Tables
from ingest.staging.delta import find_delta, find_moves
from ingest.staging.graphs import as_stored, laid_over, overlay_quads
from ingest.staging.store import build_store, change_store, copy_store

REBUILD_SHARE = 0.5  # of the quads; removing one costs about as much as loading two
FEW_QUADS = 10_000  # a delta this small is never worth a rebuild
MANY_ADDS = 500_000  # more take over two seconds to write a second time
COMPACT_EVERY = 8  # an update adds two files to each index, and from twenty RocksDB holds writers back


@dataclass(frozen=True)
class Edition:
    folder: Path
    mirror: str  # the edition of production that lies under the overlay
    with_adds: bool  # whether `ingest:adds` is filled
    size: int  # in quads, when it was last built
    removed: int = 0  # since then
    updates: int = 0
    mark: str = field(default_factory=lambda: uuid4().hex)  # what an external store that holds it says
    follows: Sequence[str] = ()  # the marks of an external store that `unsent` brings up to date
    basis: str = ""  # the versions of the tables that a night made it from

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

    def copy_to(self, folder: Path) -> None:
        for path in self.folder.glob("*.parquet"):
            os.link(path, folder / path.name)
        if (self.folder / "store").exists():
            copy_store(self.folder / "store", folder / "store")
        replace(self, folder=folder).write()

    @property
    def overlay(self) -> str:
        return parquet(self.folder, "overlay")

    @property
    def unsent(self) -> Path:
        return self.folder / "unsent.parquet"

    @property
    def partial_mark(self) -> str:
        return f"updating to {self.mark}"

    def quads(self, db: Tables) -> str:
        """A query for all that it holds, given its `all_triples`."""
        return as_stored(db, laid_over("all_triples", self.overlay))

    def outgrown_by(self, changes: int) -> bool:
        return changes > REBUILD_SHARE * self.size + FEW_QUADS


def make_local_edition(
    db: Tables, folder: Path, earlier: Sequence[Edition], *, pending: bool = True, with_adds: bool = False
) -> None:
    """Its Oxigraph store is the folder `store`. Without `pending`, the default graph is production as it is.

    A first load's adds are nearly all of the default graph, and a named graph takes twice as long to write. So unless
    `with_adds` asks for it, a large `ingest:adds` is left empty.
    """
    mirror = db.value("select edition::varchar from mirror_edition")
    with_adds = pending and (
        with_adds
        or db.value("select count(*) from net where adds") <= MANY_ADDS
        or any(edition.with_adds for edition in earlier[-1:] if edition.mirror == mirror)
    )
    edition, base = _begin(db, folder, earlier, pending=pending, with_adds=with_adds)
    # Oxigraph keeps the text of terms that have gone, so only a rebuild gives their room back.
    if base and not base.outgrown_by(base.removed):
        copy_store(base.folder / "store", folder / "store")
        if db.has("from staging_delta"):
            removed = db.value("select count(*) from staging_delta where not comes")
            edition = replace(edition, removed=base.removed + removed, updates=base.updates + 1)
            change_store(db, "staging_delta", folder / "store", compact=edition.updates % COMPACT_EVERY == 0)
    else:
        edition = replace(edition, size=_size(db, edition.overlay), removed=0, updates=0)
        # A store that is mostly adds is built anew as soon as they are applied.
        lasts = not edition.outgrown_by(db.value(f"select count(*) from {edition.overlay} where g = ''"))
        build_store(db, edition.quads(db), folder / "store", compact=lasts)
    db.drop("staging_delta")
    edition.write()


def make_external_edition(db: Tables, folder: Path, earlier: Sequence[Edition]) -> None:
    """Sends nothing. What the earlier edition has not sent yet is carried along, so that an outage costs no reload."""
    edition, base = _begin(db, folder, earlier, pending=True, with_adds=True)
    if base:
        unsent, follows = "from staging_delta", [base.mark, edition.partial_mark]
        if base.unsent.exists():
            unsent += f" union all from {parquet(base.folder, 'unsent')} anti join staging_delta using (g, s, p, o)"
            follows += base.follows
        db.save(unsent, edition.unsent)
        db.drop("staging_delta")
        edition = replace(edition, follows=follows)
    edition.write()


def _begin(
    db: Tables, folder: Path, earlier: Sequence[Edition], *, pending: bool, with_adds: bool
) -> tuple[Edition, Edition | None]:
    """Returns the new edition, and the one that `staging_delta` leads from, unless it is better built anew."""
    mirror, parent = db.tuples("select edition::varchar, parent::varchar from mirror_edition")[0]
    db.save(overlay_quads(db, pending=pending, with_adds=with_adds), folder / "overlay.parquet")
    overlay = parquet(folder, "overlay")
    base = next((edition for edition in reversed(earlier) if edition.mirror in (mirror, parent)), None)
    shifted = "shifted" if base and base.mirror != mirror else "(from shifted limit 0)"
    if base and not base.outgrown_by(db.value(f"select count(*) from {shifted}")):
        find_moves(db, base.overlay, overlay)
        if not base.outgrown_by(db.value("select count(*) from overlay_moves where not comes")):
            find_delta(db, base.overlay, overlay, shifted)
            return Edition(folder, mirror, with_adds, base.size, base.removed, base.updates), base
        db.drop("overlay_moves")
    return Edition(folder, mirror, with_adds, _size(db, overlay)), None


def _size(db: Tables, overlay: str) -> int:
    return int(db.value(f"select (select count(*) from all_triples) + (select count(*) from {overlay})"))
