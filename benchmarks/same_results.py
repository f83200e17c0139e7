"""Saves the pending files of every night of some random histories, to compare two versions of the code.

Run it once with each version's checkout first on PYTHONPATH, and compare the two folders with `diff -r`.
"""

import argparse
import datetime
import os
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import duckdb

from ingest.state import database

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from histories import Campus


class TimedCampus(Campus):
    """Its clock moves a minute with each event, since the ids of an undo depend on when it was asked for."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.time = datetime.datetime(2026, 3, 2, tzinfo=datetime.UTC)
        database.datetime = SimpleNamespace(UTC=datetime.UTC, datetime=SimpleNamespace(now=lambda _: self.time))
        super().__init__(folder, seed)

    def attempt(self, event) -> None:
        self.time += datetime.timedelta(minutes=1)
        super().attempt(event)

    def write_dump(self) -> None:
        super().write_dump()
        self.time += datetime.timedelta(hours=1)
        os.utime(self.site.folder / "production.nt", (self.time.timestamp() - 60,) * 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 200), metavar=("FIRST", "END"))
    parser.add_argument("--nights", type=int, default=6)
    given = parser.parse_args()
    connect = duckdb.connect  # on a few rows, threads only cost time
    duckdb.connect = lambda *path, config=(): connect(*path, config=dict(config, threads=1))
    for seed in range(*given.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            campus = TimedCampus(Path(scratch, "site"), seed)
            for night in range(given.nights):
                if night:
                    campus.day()
                campus.night()
                shutil.copytree(campus.site.folder / "pending", given.out / f"{seed}-{night}", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
