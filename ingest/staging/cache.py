"""The editions of staging in `cache/`. They can be made again."""

import shutil
import time
from dataclasses import replace
from pathlib import Path

from ingest.pipeline.fingerprints import fingerprint
from ingest.pipeline.runner import Runner, version_of
from ingest.pipeline.tables import Tables
from ingest.site.folders import Folders, fresh_folder
from ingest.staging.editions import Edition, make_external_edition, make_local_edition
from ingest.staging.graphs import OVERLAID, STAGED
from ingest.staging.place import is_external

DAY = 24 * 3600
PLACES = LOCAL, EXTERNAL, AS_IS = "staging", "external", "as_is"  # the last has no pending changes made


class Cache:
    """Each folder is named PLACE-SERIAL-NIGHT-PROPOSALS, where PROPOSALS stands for the proposals that it shows."""

    def __init__(self, folders: Folders, place: str | None = None) -> None:
        self.folders = folders
        self.place = place or (EXTERNAL if is_external(folders.config_file) else LOCAL)

    def forget_night(self, night: int) -> None:
        for place in PLACES:
            for stale in self._folders(place, night):  # it was never published
                _discard(stale)

    def stage_night(self, runner: Runner, night: int) -> None:
        """If nothing that it shows has changed, the last edition is copied. Hold the staging lock."""
        basis = version_of(fingerprint(), [runner.version(table) for table in (*OVERLAID, "all_triples")])
        latest = self._folders(self.place, night - 1)[-1:]
        last = Edition.read(latest[0]) if latest else None
        if last and last.basis == basis:
            partial = fresh_folder(self.folders.cache / "staging.partial")
            last.copy_to(partial)
            proposals = last.folder.name.rpartition("-")[2]
            partial.rename(self.folders.cache / f"{self.place}-{_serial(last.folder) + 1}-{night}-{proposals}")
        else:
            runner.need(*STAGED)
            replace(self.update_staging(runner.db, night), basis=basis).write()

    def find_staging(self, db: Tables, night: int, with_adds: bool = False) -> Edition | None:
        """The night's latest edition, if it shows the proposals as they stand now."""
        latest = self._folders(self.place, night)[-1:]
        edition = Edition.read(latest[0]) if latest and latest[0].name.endswith(f"-{_proposals(db)}") else None
        return edition if edition and (edition.with_adds or not with_adds) else None

    def update_staging(self, db: Tables, night: int, with_adds: bool = False) -> Edition:
        """Makes that edition from an earlier one, by their differences. Hold the staging lock."""
        if edition := self.find_staging(db, night, with_adds):
            return edition
        own = self._folders(self.place)
        usable = self._folders(LOCAL) + own if self.place == AS_IS else own
        earlier = [edition for folder in usable if (edition := Edition.read(folder))]
        partial = fresh_folder(self.folders.cache / "staging.partial")
        if self.place == EXTERNAL:
            make_external_edition(db, partial, earlier)
        else:
            make_local_edition(db, partial, earlier, pending=self.place == LOCAL, with_adds=with_adds)
        serial = _serial(own[-1]) + 1 if own else 1
        edition = Edition.read(partial.rename(self.folders.cache / f"{self.place}-{serial}-{night}-{_proposals(db)}"))
        assert edition
        return edition

    def drop_old(self) -> None:
        """The one before the latest stays, for queries that began before the switch."""
        night = self.folders.night().number
        for place in PLACES:
            folders = self._folders(place)
            for folder in folders:
                if folder not in folders[-2:] or _night(folder) < night - 1:
                    _discard(folder)
        for spill in filter(_is_abandoned, self.folders.cache.glob("spill-*")):
            shutil.rmtree(spill, ignore_errors=True)

    def _folders(self, place: str, night: int | None = None) -> list[Path]:
        """Oldest first."""
        return sorted(self.folders.cache.glob(f"{place}-*-{night or '*'}-*"), key=_serial)


def _serial(folder: Path) -> int:
    return int(folder.name.split("-")[1])


def _night(folder: Path) -> int:
    return int(folder.name.split("-")[2])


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


def _proposals(db: Tables) -> str:
    proposals = db.value("""
        select coalesce(bit_xor(hash(if(status = 'applied', ~proposal, proposal))), 0) from review_status
        where status in ('pending', 'approved', 'applied')""")
    return f"{proposals:x}"
