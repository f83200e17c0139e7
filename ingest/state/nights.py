"""Each night's tables, kept as Parquet files that never change. One row in SQLite makes a night current."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingest.pipeline.sql import parquet
from ingest.state.database import Database, now

if TYPE_CHECKING:
    from ingest.pipeline.tables import Tables

KEPT_NIGHTS = 2  # the night before stays for readers that began before the switch


@dataclass(frozen=True)
class Night:
    number: int
    at: str
    last_verdict: int
    report: dict[str, Any]
    folder: Path

    def table(self, name: str) -> str:
        return parquet(self.folder, name)

    def attach(self, db: "Tables", names: Iterable[str], prefix: str = "") -> None:
        db.run("; ".join(f"create or replace view {prefix}{name} as from {self.table(name)}" for name in names))


class Nights:
    def __init__(self, folder: Path, database: Database) -> None:
        self.folder, self.database = folder, database

    def current(self) -> Night | None:
        return next(iter(self.latest(1)), None)

    def latest(self, count: int) -> list[Night]:
        rows = self.database.tuples(
            "select night, at, last_verdict, report from nights order by night desc limit ?", count
        )
        return [Night(n, at, verdict, json.loads(report), self.folder / str(n)) for n, at, verdict, report in rows]

    def prepare(self) -> tuple[int, Path]:
        """The next night's number and its empty folder, which nobody reads until it is published."""
        number = (self.database.value("select max(night) from nights") or 0) + 1
        shutil.rmtree(self.folder / str(number), ignore_errors=True)
        (self.folder / str(number)).mkdir(parents=True)
        return number, self.folder / str(number)

    def publish(self, connection: sqlite3.Connection, number: int, last_verdict: int, report: dict[str, Any]) -> None:
        make_durable(self.folder / str(number))
        connection.execute("insert into nights values (?, ?, ?, ?)", (number, now(), last_verdict, json.dumps(report)))

    def drop_old(self) -> None:
        kept = {night.folder for night in self.latest(KEPT_NIGHTS)}
        for folder in self.folder.iterdir():
            if folder not in kept:
                shutil.rmtree(folder)


def make_durable(folder: Path) -> None:
    """Files must be on disk before SQLite points at them, or a power cut could leave it pointing at nothing."""
    for path in [*folder.iterdir(), *([folder, folder.parent] if os.name == "posix" else [])]:
        descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
