"""A night's copy of production in `cache/`: its statements, and the entities that the shapes find in them."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

from ingest.model.shapes.model import Shapes
from ingest.pipeline.runner import EMPTY, Runner, Source
from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Tables
from ingest.production.accumulate import define_accumulators
from ingest.rdf.reader import FACTS, as_rows

CLASS_TABLES = ("term_names", "ancestry")
# An entity's `fingerprint` changes with its facts.
ENTITY_TABLES = {
    "all_entities": "kind varchar, entity varchar, root varchar, fingerprint ubigint",
    "all_nodes": "kind varchar, entity varchar, node_name varchar, depth integer, node varchar, parent varchar",
    "all_facts": FACTS,
}


@dataclass(frozen=True)
class Notes:
    """`statements` and `edition` are the versions of the statements, and of the entities that were read from them.

    `basis` and `classes` stand for all else that these depend on. The table `shifted` leads here from the `parent`.
    """

    statements: str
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

    def _queries(self, tables: list[str]) -> dict[str, str]:
        return {table: f"from {parquet(self.folder, table.removeprefix('all_'))}" for table in tables}

    def _statements(self) -> dict[str, str]:
        quads = parquet(self.folder, "quads")
        return {"all_quads": f"from {quads}", "all_triples": f"select g, s, p, o from {quads} where asserted"}

    def _rows(self) -> dict[str, str]:
        """A shape may be newer than these."""
        return self._queries(sorted({path.name.partition(".")[0] for path in self.folder.glob("rows_*")}))

    def attach_triples(self, db: Tables) -> None:
        db.create_views(self._statements())

    def attach(self, db: Tables, shapes: Shapes) -> None:
        """For commands between nights: makes a view of each of its tables, and the accumulators."""
        assert self.notes
        for table in CLASS_TABLES:
            db.make(table, f"from {parquet(self.folder, table)}")
        db.create_views(self._statements() | self._queries([*ENTITY_TABLES, "shifted"]) | self._rows())
        db.load("mirror_edition", "edition varchar, parent varchar", [(self.notes.edition, self.notes.parent)])
        define_accumulators(db, shapes)
        db.create_views(self._queries([path.stem for path in self.folder.glob("known_*")]))

    def give(self, runner: Runner, shapes: Shapes) -> None:
        assert self.notes
        self.give_statements(runner, self.notes.statements, self.notes.triples)
        self.give_entities(runner, shapes, wait=lambda: None)

    def give_statements(self, runner: Runner, version: str, triples: int) -> None:
        for table, query in self._statements().items():
            runner.give_query(table, query, version if triples or table == "all_quads" else EMPTY)

    def give_entities(self, runner: Runner, shapes: Shapes, wait: Callable[[], object]) -> None:
        """The mirror may still be being read, so `wait` is called before any of these tables is touched."""

        def source(table: str) -> Source:
            wait()
            assert self.notes
            version = self.notes.edition if self.notes.triples or table == "shifted" else EMPTY
            if table == "all_rows":
                return Source(version, lambda: runner.db.create_views(self._rows()), what="")
            return runner.view_of(table, self._queries([table])[table], version)

        def edition() -> Source:
            wait()
            assert self.notes
            rows = [(self.notes.edition, self.notes.parent)]
            return runner.table_of("mirror_edition", "edition varchar, parent varchar", rows)

        for table in (*ENTITY_TABLES, "shifted", "all_rows", *(f"rows_{kind}" for kind in shapes.kinds)):
            runner.give(table, partial(source, table))
        runner.give("mirror_edition", edition)


def give_empty_production(runner: Runner, shapes: Shapes) -> None:
    """`all_rows` stands for the views `rows_KIND`, which have a row for each entity of a kind."""
    triples = "g varchar, s varchar, p varchar, o varchar"
    for table, columns in (ENTITY_TABLES | {"all_quads": triples, "all_triples": triples}).items():
        runner.give_rows(table, columns)
    no_facts = f"(select {', '.join('null::{1} as {0}'.format(*each.split()) for each in FACTS.split(','))} limit 0)"
    rows = {f"rows_{name}": as_rows(kind, no_facts) for name, kind in shapes.kinds.items()}
    for table, query in rows.items():
        runner.give_query(table, query, EMPTY)
    runner.give("all_rows", Source(EMPTY, lambda: runner.db.create_views(rows), what=""))


def drop_old_mirrors(cache: Path, night: int) -> None:
    """The one before the latest stays, for commands that began before the switch."""
    kept = {Mirror(cache, number).folder for number in (night, night - 1)}
    for folder in set(cache.glob("production-*")) - kept:
        shutil.rmtree(folder, ignore_errors=True)
