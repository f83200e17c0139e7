"""Builds an Oxigraph store from a query, or makes it from an earlier one and a delta."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Store, parse

from ingest.pipeline.tables import Tables
from ingest.staging.names import GRAPHS

# Left to itself, Oxigraph holds a million quads, about 1 GB, for each core. DuckDB gives at most a row group at once,
# and joining those into larger pieces takes more memory and loads no faster.
LOADERS, QUADS_AT_ONCE = 2, 122_880


def build_store(db: Tables, quads: str, folder: Path, *, compact: bool) -> None:
    store = Store(folder)
    for graph in GRAPHS:  # a graph that has been emptied is still there, so the empty ones always are
        store.add_graph(NamedNode(graph))
    _load(db, store, quads)
    _finish(store, compact)


def copy_store(earlier: Path, folder: Path) -> None:
    """Takes next to no time or room. The earlier store stays as it is, for those reading it."""
    shutil.copytree(earlier, folder, copy_function=_link_or_copy, ignore=shutil.ignore_patterns("LOG*"))


def change_store(db: Tables, delta: str, folder: Path, *, compact: bool) -> None:
    store = Store(folder)
    for text in _n_quads(db, f"from {delta} where not comes"):
        for quad in parse(text, RdfFormat.N_QUADS, lenient=True):
            store.remove(quad)
    _load(db, store, f"from {delta} where comes")
    _finish(store, compact)


def _finish(store: Store, compact: bool) -> None:
    """RocksDB's own compaction is given up when the store closes, which is too soon for all but the smallest."""
    store.flush()
    if compact:
        store.optimize()


def _load(db: Tables, store: Store, quads: str) -> None:
    with ThreadPoolExecutor(LOADERS) as pool:
        running: set[Future[None]] = set()
        for text in _n_quads(db, quads):
            if len(running) == LOADERS:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for load in finished:
                    load.result()
            running.add(pool.submit(store.bulk_load, text, RdfFormat.N_QUADS, lenient=True))
        for load in running:
            load.result()


def _n_quads(db: Tables, quads: str) -> Iterator[bytes]:
    return db.text_of(f"select quad(s, p, o, g) from ({quads})", QUADS_AT_ONCE)


def _link_or_copy(source: str, target: str) -> None:
    """RocksDB never changes a table file once it is written."""
    (os.link if source.endswith(".sst") else shutil.copy)(source, target)
