"""A night's copy of production in `cache/`: its statements, and the entities that the shapes find in them."""

import json
import shutil
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from ingest.accumulate import define_accumulators
from ingest.shapes.model import Shapes
from ingest.sql import parquet
from ingest.tables import Tables

CLASS_TABLES = ("term_names", "ancestry")


@dataclass(frozen=True)
class Notes:
    """`basis` and `classes` stand for all else that the statements, and their reading, depend on."""

    edition: str
    parent: str | None
    basis: str
    classes: str
    mark: str
    triples: int


class Mirror:
    def __init__(self, cache: Path, night: int) -> None:
        self.folder = cache / f"production-{night}"

    @cached_property
    def notes(self) -> Notes | None:
        """None unless the mirror is complete, with all its files as they were written."""
        try:
            notes = json.loads((self.folder / "notes.json").read_bytes())
            return Notes(**notes["notes"]) if notes["sizes"] == self._sizes() else None
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None

    def complete(self, notes: Notes) -> None:
        text = json.dumps({"notes": asdict(notes), "sizes": self._sizes()})
        (self.folder / "notes.json").write_text(text, encoding="utf-8")
        self.notes = notes

    def _sizes(self) -> dict[str, int]:
        return {path.name: path.stat().st_size for path in self.folder.glob("*.parquet")}

    def attach_triples(self, db: Tables) -> None:
        self.view(db, "quads", "all_quads")
        db.run("create or replace view all_triples as select g, s, p, o from all_quads where asserted")

    def load_classes(self, db: Tables) -> None:
        """Replaces the catalog's class tables by those that take in production's own classes."""
        for table in CLASS_TABLES:
            db.make(table, f"from {parquet(self.folder, table)}")

    def attach(self, db: Tables, shapes: Shapes) -> None:
        """Makes the views `all_triples`, `all_entities`, `all_nodes`, `all_facts` and `rows_KIND`, and accumulators.

        `shifted` has the triples that came or went since the `parent` edition in `mirror_edition`.
        """
        assert self.notes
        self.attach_triples(db)
        for table in ("entities", "nodes", "facts"):
            self.view(db, table, f"all_{table}")
        rows = {path.name.partition(".")[0] for path in self.folder.glob("rows_*")}  # a shape may be newer than these
        for table in ("shifted", *rows):
            self.view(db, table, table)
        db.load("mirror_edition", "edition varchar, parent varchar", [(self.notes.edition, self.notes.parent)])
        define_accumulators(db, shapes)
        for path in self.folder.glob("known_*"):
            self.view(db, path.stem, path.stem)

    def add(self, db: Tables, tables: dict[str, str]) -> None:
        """Saves the queries' results, and the accumulators in which tonight has hidden filled values."""
        assert self.notes
        changed = db.column("select table_name from duckdb_tables() where starts_with(table_name, 'known_')")
        for name, query in (tables | {name: f"from {name}" for name in changed}).items():
            db.save(query, self.folder / f"{name}.parquet")
        self.complete(self.notes)

    def view(self, db: Tables, table: str, name: str) -> None:
        db.run(f"create or replace view {name} as from {parquet(self.folder, table)}")


def drop_old_mirrors(cache: Path, night: int) -> None:
    """The one before the latest stays, for commands that began before the switch."""
    kept = {Mirror(cache, number).folder for number in (night, night - 1)}
    for folder in set(cache.glob("production-*")) - kept:
        shutil.rmtree(folder, ignore_errors=True)
