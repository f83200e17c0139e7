"""The fast tier: tables in, a table out. `made("reused_keys", renamed_people=[...])` runs the steps between the two."""

from itertools import count

import pytest
from support import NAMESPACE

from ingest.config.model import Config
from ingest.model.shapes.compile import load_shapes
from ingest.night.inputs import start_night
from ingest.pipeline.runner import Runner, Source, in_place
from ingest.pipeline.tables import Tables
from ingest.quality.feeds import DROPPED_IDS, UNFETCHED
from ingest.quality.intake import READ_TABLES
from ingest.site import Site

SCHEMAS = count()
LOCAL_SHAPES = """
@prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> .
ingest:people sh:property [ sh:name "account" ; sh:path <urn:local:account> ; ingest:value "exact" ; sh:maxCount 1 ] .
"""


@pytest.fixture(scope="session")
def empty_night(tmp_path_factory):
    """A night with no source and nothing in production. It gives each table's columns, and the shapes' tables."""
    ((ontology := tmp_path_factory.mktemp("ontology")) / "local.ttl").write_text(LOCAL_SHAPES)
    with Tables() as db:
        db.run("set threads = 1")
        runner = start_night(db, Site(Config(namespace=NAMESPACE), load_shapes(ontology), "key"))
        read = {"unread_sources": "source varchar", "dropped_ids": DROPPED_IDS, "unfetched_harvests": UNFETCHED}
        for table, columns in (READ_TABLES | read).items():
            runner.give_rows(table, columns)
        yield runner


@pytest.fixture
def made(empty_night):
    def made(wanted_table, columns="*", /, **given):
        """Rows are given as dicts, in which a column that is left out is null. Returns sorted tuples."""
        night, db = empty_night, empty_night.db.in_schema(f"test_{next(SCHEMAS)}")
        runner = Runner(db, night.producers.values(), schemas=night.schemas)
        runner.values = night.values | {name: value for name, value in given.items() if name in night.values}
        for table in night.upstream([wanted_table], stop=given.__contains__) | given.keys():
            if table in given and table not in night.values:
                night.need(table)
                db.make(table, f"from main.{table} limit 0")
                for row in given[table]:
                    db.run(f"insert into {table} by name select {', '.join(f'${key} as {key}' for key in row)}", **row)
                version = "given" if given[table] else "empty"
                runner.give(table, in_place(version))
            elif table != wanted_table and (table in night.inputs or night.upstream([table]).isdisjoint(given)):
                runner.give(table, lambda t=table: Source(night.version(t), lambda: night.need(t), what=""))
        runner.need(wanted_table)
        return db.tuples(f"select {columns} from {wanted_table} order by all")

    return made
