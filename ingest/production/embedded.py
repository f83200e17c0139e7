"""A local Oxigraph store as production, for trying things out."""

import shutil
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
from pyoxigraph import RdfFormat

from ingest.errors import IngestError, InputError
from ingest.pipeline.tables import Tables, quoted
from ingest.production.base import Declined, Store, Taken
from ingest.production.comparing import compare_lines
from ingest.production.write_log import WriteLog
from ingest.rdf.dumps import conventional_tags, read_rdf
from ingest.rdf.ntriples import STATEMENT
from ingest.state.database import now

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
            self._load(store, self.seed)
            store.optimize()
        del store  # closes it
        partial.rename(self.folder)

    def _load(self, store: pyoxigraph.Store, seed: Path) -> None:
        with Tables() as db, TemporaryDirectory(dir=self.folder.parent) as scratch:
            read_rdf(db, seed, "seed")
            # Oxigraph dumps an IRI without its escapes, so no snapshot could read these back.
            if line := db.value(
                r"""select min(line) from (select quad(s, p, o, g) as line from seed)
                where regexp_matches(line, '[\r\n]') or not regexp_full_match(line, $statement)""",
                statement=STATEMENT,
            ):
                raise InputError(f"{seed}: the embedded store cannot hold an IRI in {line[:300]!r}. Correct it.")
            graph, quads = f"if(g = '', {quoted(self.graph)}, escaped(g))", Path(scratch) / "seed.nq"
            db.write_lines(f"select quad(escaped(s), escaped(p), escaped(o), {graph}) from seed", quads)
            try:
                store.bulk_load(path=quads, lenient=True)
            except SyntaxError as error:
                reason = error.msg.partition(": ")[2] or error.msg  # its line number is not the seed's
                raise InputError(f"{seed}: the embedded store cannot hold a statement: {reason}") from error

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
                db.make("their_quads", "select id, subject from last_quads semi join written_to using (s)")
                compare_lines(db, lines, lines, among="their_quads")
        conventional_tags(db, "came")
        return taken

    def check(self) -> str:
        if self.folder.exists():
            return "the embedded store is in state/production"
        if self.seed and not self.seed.is_file():
            raise IngestError(f"production.seed: {self.seed} does not exist.")
        return "the first night will make the embedded store" + (f" from {self.seed.name}" if self.seed else "")

    def construct(self, query: str) -> bytes:
        try:
            triples = self.store.query(query)
        except SyntaxError as error:  # such as for an IRI that it loaded leniently
            raise Declined(f"the store refused the query: {error}", final=True) from error
        assert isinstance(triples, pyoxigraph.QueryTriples)
        return triples.serialize(format=RdfFormat.N_TRIPLES) or b""

    def update(self, request: str) -> None:
        store = self.store
        self.log.note(request)
        try:
            store.update(request)
        except SyntaxError as error:
            self.log.lose_track()  # the request may name a subject that cannot be looked up
            raise Declined(f"the store refused the update: {error}", final=True) from error
        store.flush()

    def close(self) -> None:
        if "store" in self.__dict__:
            del self.store
            self.log.end()
