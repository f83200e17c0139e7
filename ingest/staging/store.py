"""Keeps an Oxigraph store equal to a table of quads, by their differences."""

import os
import shutil
from pathlib import Path

import pyoxigraph

from ingest.rdf.terms import INGEST
from ingest.sql import parquet
from ingest.tables import Tables

REBUILD_SHARE = 0.1  # removing a quad costs about as much as bulk-loading ten
# Oxigraph renames blank nodes as it loads them, and refuses some of the characters that production has in IRIs.
STORABLE = rf"""
    create or replace macro storable(term) as case
        when starts_with(term, '_:') then '{INGEST}blank:' || term[3:]
        when is_literal(term) or not regexp_matches(term, '[<>\\\x00-\x20]') then term
        else array_to_string([if(regexp_matches(c, '[<>\\\x00-\x20]'), url_encode(c), c) for c in string_split(term,
            '')], '') end"""


def update_store(db: Tables, quads: str, earlier: Path | None, folder: Path) -> None:
    """Fills the folder with `store` and `quads.parquet`. The earlier folder stays as it is, for those reading it."""
    db.run(STORABLE)
    stored = f"select g, storable(s) as s, storable(p) as p, storable(o) as o from ({quads})"
    db.save(stored, folder / "quads.parquet")
    db.run(f"create or replace view staged as from {parquet(folder, 'quads')}")
    coming = "staged"
    if earlier:
        before = parquet(earlier, "quads")
        db.make("going", f"from {before} anti join staged using (g, s, p, o)")
        if db.value("select count(*) from going") <= REBUILD_SHARE * db.value("select count(*) from staged"):
            shutil.copytree(earlier / "store", folder / "store", copy_function=_link_or_copy)
            # Two spellings of one value are one quad to Oxigraph, so the one that stays is loaded again.
            coming = f"""(
                from staged anti join {before} using (g, s, p, o)
                union all from staged semi join (from going where is_literal(o)) using (g, s, p))"""
    store, lines = pyoxigraph.Store(folder / "store"), folder / "lines.nq"
    if coming != "staged":
        db.write_lines("select quad(s, p, o, g) from going", lines)
        for quad in pyoxigraph.parse(path=lines, lenient=True):
            store.remove(quad)
    db.write_lines(f"select quad(s, p, o, g) from {coming}", lines)
    db.drop("going")
    store.bulk_load(path=lines, lenient=True)
    store.flush()
    lines.unlink()


def _link_or_copy(source: str, target: str) -> None:
    """RocksDB never changes a table file once it is written."""
    (os.link if source.endswith(".sst") else shutil.copy)(source, target)
