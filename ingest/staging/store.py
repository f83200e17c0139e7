"""Keeps an Oxigraph store equal to a table of quads, by their differences."""

import os
import shutil
from pathlib import Path

import pyoxigraph

from ingest.rdf.terms import INGEST
from ingest.sql import parquet
from ingest.tables import Tables

REBUILD_SHARE = 0.1  # removing a quad costs about as much as bulk-loading ten


def update_store(db: Tables, quads: str, earlier: Path | None, folder: Path) -> None:
    """Fills the folder with `store` and `quads.parquet`. The earlier folder stays as it is, for those reading it."""
    db.make(
        "staged",
        f"""
        select g, if(starts_with(s, '_:'), '{INGEST}blank:' || s[3:], s) as s, p,
            if(starts_with(o, '_:'), '{INGEST}blank:' || o[3:], o) as o
        from ({quads})""",
    )
    db.save("from staged", folder / "quads.parquet")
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
    db.drop("staged", "going")
    store.bulk_load(path=lines, lenient=True)
    store.flush()
    lines.unlink()


def _link_or_copy(source: str, target: str) -> None:
    """RocksDB never changes a table file once it is written."""
    (os.link if source.endswith(".sst") else shutil.copy)(source, target)
