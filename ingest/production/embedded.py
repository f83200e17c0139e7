"""A local Oxigraph store as production, for trying things out."""

import shutil
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
from pyoxigraph import RdfFormat

from ingest.errors import IngestError
from ingest.production.base import Declined, Store
from ingest.rdf.dumps import conventional_tags, read_rdf
from ingest.state.database import now
from ingest.tables import Tables, quoted


class Embedded(Store):
    def __init__(self, folder: Path, seed: Path | None, graph: str) -> None:
        self.folder, self.seed, self.graph = folder, seed, graph

    @cached_property
    def store(self) -> pyoxigraph.Store:
        if not self.folder.exists():
            self._create()
        return pyoxigraph.Store(self.folder)

    def _create(self) -> None:
        self.check()
        partial = self.folder.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        if self.seed:
            with Tables() as db, TemporaryDirectory(dir=partial.parent) as scratch:
                read_rdf(db, self.seed, "seed")
                quads = Path(scratch) / "seed.nq"
                db.write_lines(f"select quad(s, p, o, if(g = '', {quoted(self.graph)}, g)) from seed", quads)
                pyoxigraph.Store(partial).bulk_load(path=quads, lenient=True)
        partial.rename(self.folder)

    def snapshot(self, db: Tables) -> str:
        store, taken = self.store, now()
        with TemporaryDirectory(prefix="vivo-ingest-") as scratch:
            store.dump(quads := Path(scratch) / "production.nq", RdfFormat.N_QUADS)
            read_rdf(db, quads, "quads")
        conventional_tags(db, "quads")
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
        try:
            self.store.update(request)
        except SyntaxError as error:
            raise Declined(f"the store refused the update: {error}", final=True) from error
        self.store.flush()

    def close(self) -> None:
        self.__dict__.pop("store", None)
