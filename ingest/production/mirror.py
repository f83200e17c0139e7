"""The night's view of production, kept in `cache/`. It can be made again."""

import shutil
from pathlib import Path

from ingest.folders import Folders, fresh_folder
from ingest.sql import parquet
from ingest.tables import Tables

PRODUCTION_TABLES = ("triples", "facts", "term_names", "ancestry", "shifted", "mirror_edition")


class Mirror:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders

    def production(self, night: int) -> Path:
        return self.folders.cache / f"production-{night}"

    def save_production(self, db: Tables, night: int) -> None:
        partial = fresh_folder(self.folders.cache / "production-partial")
        earlier = self.production(night - 1)
        known = (earlier / "mirror_edition.parquet").exists()
        before = parquet(earlier, "triples") if known else "(from triples limit 0)"
        parent = f"(select edition from {parquet(earlier, 'mirror_edition')})" if known else "null::varchar"
        db.make("mirror_edition", f"select uuid()::varchar as edition, {parent} as parent")
        tonight, last = f"select g, s, p, o from triples where {known}", f"select g, s, p, o from {before}"
        db.engine.anti_join(db, "triples_come", tonight, last, ["g", "s", "p", "o"])
        db.engine.anti_join(db, "triples_gone", last, tonight, ["g", "s", "p", "o"])
        db.make("shifted", "select s, p, o from triples_come union select s, p, o from triples_gone")
        db.run("create or replace view all_triples as from triples")
        for table in [
            *PRODUCTION_TABLES,
            *db.column("select table_name from duckdb_tables() where starts_with(table_name, 'known_')"),
        ]:
            db.save(f"from {table}", partial / f"{table}.parquet")
        shutil.rmtree(self.production(night), ignore_errors=True)
        partial.rename(self.production(night))

    def attach_production(self, db: Tables, night: int) -> None:
        db.drop("term_names", "ancestry")  # the night's take in production's own classes
        for path in self.production(night).glob("*.parquet"):
            db.run(f"create or replace view {path.stem} as from {parquet(path.parent, path.stem)}")
        db.run("create or replace view all_triples as from triples")

    def drop_old(self) -> None:
        productions = sorted(self.folders.cache.glob("production-[0-9]*"), key=lambda path: path.stat().st_mtime)
        for folder in productions[:-2]:
            shutil.rmtree(folder, ignore_errors=True)
