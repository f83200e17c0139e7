"""The runs of `apply`: what each meant to write, in Parquet, and what became of each change, in the journal."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ingest.errors import UsageError
from ingest.pipeline.sql import parquet
from ingest.state.database import Database, now
from ingest.state.nights import make_durable

if TYPE_CHECKING:
    from ingest.pipeline.tables import Tables

JOURNAL = "run integer, change varchar, status varchar, stamp varchar"
TAKEN = "status in ('sending', 'written', 'exported')"  # production has these, or will once the run is finished


@dataclass(frozen=True)
class Run:
    number: int
    night: int
    at: str
    who: str
    undo_asked: str | None
    folder: Path

    def table(self, name: str) -> str:
        return parquet(self.folder, name)


class Runs:
    def __init__(self, folder: Path, database: Database) -> None:
        self.folder, self.database = folder, database

    def all(self) -> list[Run]:
        rows = self.database.tuples("select run, night, at, who, undo_asked from runs order by run")
        return [Run(number, night, at, who, undo, self.folder / str(number)) for number, night, at, who, undo in rows]

    def get(self, number: int) -> Run:
        for run in self.all():
            if run.number == number:
                return run
        raise UsageError(f"There is no run {number}. `vivo-ingest history` lists them.")

    def unfinished(self) -> list[Run]:
        numbers = {run for (run,) in self.database.tuples("select distinct run from journal where status = 'sending'")}
        return [run for run in self.all() if run.number in numbers]

    def start(self, db: "Tables", tables: dict[str, str], night: int, who: str) -> Run:
        number = (self.database.value("select max(run) from runs") or 0) + 1
        folder = self.folder / str(number)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for name, query in tables.items():
            db.save(query, folder / f"{name}.parquet")
        make_durable(folder)
        with self.database.transaction() as connection:
            connection.execute(
                "insert into runs (run, night, at, who) values (?, ?, ?, ?)", (number, night, now(), who)
            )
        return self.get(number)

    def note(self, run: Run, changes: Iterable[str], status: str, reason: str | None = None) -> None:
        at = now()
        with self.database.transaction() as connection:
            connection.executemany(
                "insert or replace into journal values (?, ?, ?, ?, ?)",
                ((run.number, change, status, at, reason) for change in changes),
            )

    def journal(self, since_night: int = 0) -> list[tuple[str, ...]]:
        """The rows of JOURNAL."""
        return self.database.tuples(
            "select run, change, status, journal.at from journal join runs using (run) where night >= ? order by 1, 2",
            since_night,
        )
