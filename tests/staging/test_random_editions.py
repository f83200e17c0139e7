"""However production, proposals and verdicts move, staging kept up by deltas equals staging built anew."""

import os
import random
from collections import Counter
from itertools import count

import pytest
from support import NAMESPACE

from ingest.config.model import Config
from ingest.review.statuses import net_triples
from ingest.site import Site
from ingest.staging import editions
from ingest.staging import store as oxigraph
from ingest.staging.editions import Edition, make_external_edition, make_local_edition
from ingest.staging.external import ExternalStore
from ingest.staging.names import EDITION
from ingest.staging.place import Place
from ingest.staging.queries import run_query
from ingest.terms import XSD

NODES = [NAMESPACE + "a", NAMESPACE + "b", "_:c"]
# In pairs that are one term to the store.
VALUES = [f'"2"^^<{XSD}int>', f'"2"^^<{XSD}integer>', '"Fen"@en-US', '"Fen"@en-us', "urn:x:a b", "urn:x:a%20b"]
TRIPLES = [(s, p, o) for s in NODES for p in ("urn:x:p", "urn:x:q") for o in [*NODES, *VALUES, r'"ø \"\\u\n"']]
TRIPLE = "s varchar, p varchar, o varchar"
WORDLESS = {
    "change_states": "change varchar, iri varchar, name varchar, type varchar, kind varchar, sources varchar[], "
    "status varchar",
    "proposals": "proposal bigint, change varchar, kind varchar, entity varchar, field varchar, before varchar, "
    "after varchar, turn integer, scope varchar, source varchar, base_source varchar",
    "review_status": "proposal bigint, status varchar",
    "edits": "proposal bigint, kind varchar, entity varchar, field varchar, old varchar[], new varchar",
    "all_facts": "kind varchar, entity varchar, field varchar, value varchar",
    "suppressed": "entity varchar",
    "suppressed_triples": TRIPLE,
    "ancestry": "class varchar, above varchar",
}
EVERYTHING = f"SELECT * {{ {{ ?s ?p ?o }} UNION {{ GRAPH ?g {{ ?s ?p ?o }} FILTER (?g != <{EDITION}>) }} }}"


class World:
    """The tables that staging is made from."""

    def __init__(self, db, folder, seed):
        self.db, self.folder, self.random, self.serial = db, folder, random.Random(seed), count()
        self.production, self.proposals, self.edition = set(self.random.sample(TRIPLES, 35)), [], None
        for table, schema in WORDLESS.items():
            db.load(table, schema)
        db.load("entities", "entity varchar", [(node,) for node in NODES])
        self.night()

    def some(self, items, share):
        return [item for item in items if self.random.random() < share]

    def night(self):
        """Some of what was proposed has been loaded, some is proposed again, and people have edited production."""
        db, proposed = self.db, {proposal[1:4] for proposal in self.proposals}
        shifted = {*self.some(sorted(proposed), 0.4), *self.some(TRIPLES, 0.06)}
        self.production ^= shifted
        rows = sorted(self.production)
        db.load("all_triples", TRIPLE, rows + self.some(rows, 0.2))
        db.load("shifted", TRIPLE, [*sorted(shifted), *self.some(TRIPLES, 0.05)])
        parent, self.edition = self.edition, f"edition {next(self.serial)}"
        db.load("mirror_edition", "edition varchar, parent varchar", [(self.edition, parent)])
        self.proposals = [
            (self.random.randrange(8), *triple, triple not in self.production, triple in self.production)
            for triple in sorted({*self.some(sorted(proposed), 0.5), *self.some(TRIPLES, 0.2)})
        ]
        self.proposals += [
            (8, *proposal[1:4], not proposal[4], proposal[5]) for proposal in self.some(self.proposals, 0.2)
        ]
        db.load("proposal_triples", f"proposal bigint, {TRIPLE}, adds boolean, present boolean", self.proposals)
        links = [(node, source) for node in NODES for source in ("staff", "works")]
        db.load("entity_sources", "entity varchar, source varchar", self.some(links, 0.7))
        self.review(applied=0)

    def review(self, applied):
        done = self.some(range(9), applied)
        self.db.load("applied", "proposal bigint", [(proposal,) for proposal in done])
        self.db.load(
            "chosen", "proposal bigint", [(proposal,) for proposal in self.some(range(9), 0.7) if proposal not in done]
        )
        self.db.make("net", net_triples("from chosen"))

    def move(self):
        self.night() if self.random.random() < 0.6 else self.review(applied=0.3)

    def made(self, make, earlier=()):
        (folder := self.folder / str(next(self.serial))).mkdir()
        make(self.db, folder, earlier)
        return Edition.read(folder)


def contents(place):
    return Counter(tuple(str(row[name]) for name in "gspo") for row in run_query(place, EVERYTHING, {}))


def held(edition):
    return contents(Place(edition.folder / "store"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", "1"))))
def test_the_local_store_equals_a_rebuilt_one_and_earlier_ones_stay_as_they_were(db, tmp_path, seed, monkeypatch):
    monkeypatch.setattr(oxigraph, "QUADS_AT_ONCE", 8)
    world = World(db, tmp_path, seed)
    edition = first = world.made(make_local_edition)
    at_first = held(first)
    for _ in range(10):
        world.move()
        edition = world.made(make_local_edition, [edition])
        assert held(edition) == held(world.made(make_local_edition))
    assert edition.updates >= editions.COMPACT_EVERY and held(first) == at_first != held(edition)


def test_the_external_store_equals_a_rebuilt_one_though_it_misses_editions(db, tmp_path, store):
    settings = {"url": store.query_url, "update_url": store.update_url, "batch_bytes": 2000}
    (tmp_path / "ingest.toml").write_text("[staging]\n" + "\n".join(f"{k} = {v!r}" for k, v in settings.items()))
    world = World(db, tmp_path, seed=3)
    with ExternalStore(Site(Config(namespace=NAMESPACE, staging=settings), None, "key"), tmp_path) as external:
        external.catch_up(db, edition := world.made(make_external_edition))
        for missed in (0, 2, 0, 1, 3):
            mark = edition.mark
            for _ in range(missed + 1):
                world.move()
                edition = world.made(make_external_edition, [edition])
            assert mark in edition.follows
            external.catch_up(db, edition)
            assert contents(Place(tmp_path, external=True)) == held(world.made(make_local_edition))


def test_a_store_is_built_anew_when_it_is_worn_or_a_snapshot_was_missed(db, tmp_path, monkeypatch):
    world = World(db, tmp_path, seed=4)
    edition = world.made(make_local_edition)
    world.night()
    edition = world.made(make_local_edition, [edition])
    assert world.made(make_local_edition, [edition]).updates == edition.updates == 1
    with monkeypatch.context() as patch:
        patch.setattr(editions, "FEW_QUADS", edition.removed - editions.REBUILD_SHARE * edition.size - 1)
        assert world.made(make_local_edition, [edition]).updates == 0
    world.night()
    world.night()
    assert world.made(make_local_edition, [edition]).updates == 0
