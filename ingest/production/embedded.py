"""A local Oxigraph store as production, for trying things out."""

import shutil
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
from pyoxigraph import RdfFormat

from ingest.errors import IngestError
from ingest.production.base import Declined, Store, Taken
from ingest.production.comparing import compare_lines
from ingest.production.write_log import WriteLog
from ingest.rdf.dumps import conventional_tags, read_rdf
from ingest.state.database import now
from ingest.tables import Tables, quoted

SMALL_FILE, MOST_SMALL_FILES = 4 << 20, 200


class Embedded(Store):
    def __init__(self, folder: Path, seed: Path | None, graph: str) -> None:
        self.folder, self.seed, self.graph = folder, seed, graph
        self.log = WriteLog(folder)

    @cached_property
    def store(self) -> pyoxigraph.Store:
        self._create()
        self.log.begin()
        small_files = sum(path.stat().st_size < SMALL_FILE for path in self.folder.glob("*.sst"))
        store = pyoxigraph.Store(self.folder)
        if small_files > MOST_SMALL_FILES:  # RocksDB gives up its own compaction when the store closes
            store.optimize()
        return store

    def _create(self) -> None:
        if self.folder.exists():
            return
        self.check()
        partial = self.folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        store = pyoxigraph.Store(partial)
        if self.seed:
            with Tables() as db, TemporaryDirectory(dir=partial.parent) as scratch:
                read_rdf(db, self.seed, "seed")
                quads = Path(scratch) / "seed.nq"
                db.write_lines(f"select quad(s, p, o, if(g = '', {quoted(self.graph)}, g)) from seed", quads)
                store.bulk_load(path=quads, lenient=True)
            store.optimize()
        del store  # closes it
        partial.rename(self.folder)

    def snapshot(self, db: Tables, last_mark: str) -> Taken:
        """Dumping a large store is slow, so only the subjects that we wrote to are read, if nobody else has written."""
        self._create()
        taken, subjects = Taken(now(), self.log.mark()), self.log.subjects_since(last_mark)
        store = pyoxigraph.Store.read_only(str(self.folder))
        with TemporaryDirectory(prefix="vivo-ingest-") as scratch:
            lines = Path(scratch) / "production.nq"
            if subjects is None:
                store.dump(lines, RdfFormat.N_QUADS)
                compare_lines(db, lines, lines)
            else:
                found = (store.quads_for_pattern(pyoxigraph.NamedNode(iri), None, None) for iri in subjects)
                pyoxigraph.serialize(chain.from_iterable(found), lines, RdfFormat.N_QUADS)
                db.load("written_to", "s varchar", [(iri,) for iri in subjects])
                db.make("written_to", "select id, subject from last_quads semi join written_to using (s)")
                compare_lines(db, lines, lines, among="written_to")
        conventional_tags(db, "came")
        return taken

    def check(self) -> str:
        if self.folder.exists():
            return "the embedded store is in state/production"
        if self.seed and not self.seed.is_file():
            raise IngestError(f"production.seed: {self.seed} does not exist.")
        return "the first night will make the embedded store" + (f" from {self.seed.name}" if self.seed else "")

    def construct(self, query: str) -> bytes:
        triples = self.store.query(query)
        assert isinstance(triples, pyoxigraph.QueryTriples)
        return triples.serialize(format=RdfFormat.N_TRIPLES) or b""

    def update(self, request: str) -> None:
        store = self.store
        self.log.note(request)
        try:
            store.update(request)
        except SyntaxError as error:
            raise Declined(f"the store refused the update: {error}", final=True) from error
        store.flush()

    def close(self) -> None:
        if "store" in self.__dict__:
            del self.store
            self.log.end()
