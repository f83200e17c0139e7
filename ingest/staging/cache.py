"""The staging stores in `cache/`. They can be made again."""

import shutil
import time
from pathlib import Path

from ingest.folders import Folders, fresh_folder
from ingest.staging.editions import Edition, make_local_edition
from ingest.tables import Tables

DAY = 24 * 3600


class Cache:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders

    def forget_night(self, night: int) -> None:
        for stale in self.folders.cache.glob(f"staging-*-{night}-*"):  # of a night that was never published
            _discard(stale)

    def stagings(self) -> list[Path]:
        """Oldest first. Each is named staging-SERIAL-NIGHT-LINES, where LINES stands for the lines that it shows."""
        return sorted(self.folders.cache.glob("staging-*-*-*"), key=lambda path: int(path.name.split("-")[1]))

    def find_staging(self, db: Tables, night: int) -> Path | None:
        """The store for the lines as they stand now."""
        return next((folder / "store" for folder in self.folders.cache.glob(f"staging-*-{_edition(db, night)}")), None)

    def update_staging(self, db: Tables, night: int) -> Path:
        """Makes that store from an earlier one, by their differences. Hold the staging lock."""
        if store := self.find_staging(db, night):
            return store
        earlier = self.stagings()
        partial = fresh_folder(self.folders.cache / "staging.partial")
        make_local_edition(db, partial, [edition for folder in earlier if (edition := Edition.read(folder))])
        serial = int(earlier[-1].name.split("-")[1]) + 1 if earlier else 1
        return partial.rename(self.folders.cache / f"staging-{serial}-{_edition(db, night)}") / "store"

    def drop_old(self) -> None:
        """The one before the latest stays, for queries that began before the switch."""
        for folder in self.stagings()[:-2]:
            _discard(folder)
        for spill in filter(_is_abandoned, self.folders.cache.glob("spill-*")):
            shutil.rmtree(spill, ignore_errors=True)


def _discard(folder: Path) -> None:
    """Its description goes first, so that nothing is ever made from half an edition."""
    (folder / "edition.json").unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(spill: Path) -> bool:
    """A command that was killed leaves its spilled work behind."""
    try:
        return any(spill.iterdir()) and time.time() - spill.stat().st_mtime > DAY
    except FileNotFoundError:
        return False


def _edition(db: Tables, night: int) -> str:
    lines = db.value("""
        select coalesce(bit_xor(hash(if(status = 'applied', ~line, line))), 0) from standing
        where status in ('pending', 'approved', 'applied')""")
    return f"{night}-{lines:x}"
