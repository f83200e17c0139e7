"""Makes tonight's mirror from last night's, reading again only the subjects and entities that have changed."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from ingest.model.shapes.catalog import CATALOG, CLASSES
from ingest.pipeline.fingerprints import fingerprint
from ingest.pipeline.patches import save_changes, save_unchanged
from ingest.pipeline.runner import Runner, version_of
from ingest.pipeline.sql import parquet, quoted
from ingest.pipeline.steps import steps_in
from ingest.pipeline.tables import Tables
from ingest.production import open_production
from ingest.production.asserted import mark_asserted
from ingest.production.base import Production, Taken
from ingest.production.mirror import CLASS_TABLES, Mirror, Notes
from ingest.rdf.neighbourhood import fetch, fetch_all, fetch_none
from ingest.rdf.reader import as_rows, read_entities
from ingest.site import Site
from ingest.site.folders import Folders, fresh_folder
from ingest.terms import TYPE

# A statement has no `id` if it was `played`: written by us, and not in the snapshot yet. `subject` is a hash of `s`,
# which is quicker to read; subjects that share one are merely renewed together.
QUADS = "id bigint, subject bigint, g varchar, s varchar, p varchar, o varchar, asserted boolean"
PLAYED = "s varchar, p varchar, o varchar, adds boolean"
TAIL = "id bigint, from_end bigint"  # the last lines of a dump
# The nodes of last night's dump that have no statement left, each with the graph that had its type.
EMPTIED = f"""
    select distinct g, s as node from superseded
    where asserted and id is not null and p = '{TYPE}' and s not in (select s from renewed where asserted)"""
ANY_CHANGE = """
    select 1 from came union all select 1 from went
    union all select 1 from (from played except from last_played)
    union all select 1 from (from last_played except from played)"""
MOST_TO_FOLLOW, SHARE_TO_FOLLOW = 100_000, 0.3  # past both, reading all is quicker than finding what has changed


class Mirroring:
    """Call `compare`, fill `played`, and call `save_statements` and `prepare_reading`. `db` has a schema of its own."""

    def __init__(self, db: Tables, folders: Folders, site: Site, night: int) -> None:
        self.db, self.root, self.site = db, folders.root, site
        self.mirror, earlier = Mirror(folders.cache, night), Mirror(folders.cache, night - 1)
        self.basis = fingerprint(site.shapes, site.config.production, site.config.language)
        self.last = earlier.notes if earlier.notes and earlier.notes.basis == self.basis else None
        self.earlier = earlier.folder if self.last else None
        self.mark, self.statements, self.triples, self.follows = "", uuid.uuid4().hex, 0, False
        self.emptied = 0  # the rows in the table of that name, which only a dump that has lost something makes

    def compare(self, stand_in: Production | None = None) -> Taken:
        db = self.db
        db.load("played", PLAYED)
        for table, columns in (("quads", QUADS), ("played", PLAYED), ("tail", TAIL)):
            if self.earlier:
                db.create_views({f"last_{table}": f"from {parquet(self.earlier, table)}"})
            else:
                db.load(f"last_{table}", columns)
        db.make("tail", "from last_tail")
        with closing(stand_in or open_production(self.site.config.production, self.root)) as production:
            taken = production.snapshot(db, self.last.mark if self.last else "")
        self.mark = taken.mark
        return taken

    def save_statements(self) -> int:
        """Returns the number of asserted ones."""
        db, folder = self.db, fresh_folder(self.mirror.folder)
        db.save("from tail", folder / "tail.parquet")
        if self.last and self.earlier and not db.has(ANY_CHANGE):
            self.statements, self.triples = self.last.statements, self.last.triples
            for table in ("quads", "played"):
                save_unchanged(table, folder, self.earlier)
            return self.triples
        self._renew_subjects()
        added, removed = (db.value(f"select count(*) from {t} where asserted") for t in ("renewed", "superseded"))
        self.triples = (self.last.triples if self.last else 0) + int(added - removed)
        self.follows = bool(self.last) and added + removed <= max(MOST_TO_FOLLOW, SHARE_TO_FOLLOW * self.triples)
        now, before = (f"select g, s, p, o from {table} where asserted" for table in ("renewed", "superseded"))
        shifted = f"select distinct s, p, o from (({now} except {before}) union all ({before} except {now}))"
        db.save(f"{shifted} where {self.follows}", folder / "shifted.parquet")
        db.save("from played", folder / "played.parquet")
        earlier = self.earlier if db.has("from last_quads") else None
        save_changes(db, "quads", folder, earlier, "from changed_subjects", "from renewed")
        if self.site.config.production.path and removed:
            self.emptied = db.make("emptied", EMPTIED)
        db.run("drop view changed_subjects")
        db.drop("went", "renewed", "superseded")
        self.mirror.attach_triples(db)
        return self.triples

    def give_statements(self, runner: Runner) -> None:
        self.mirror.give_statements(runner, self.statements, self.triples)

    def give_entities(self, runner: Runner, wait: Callable[[], object]) -> None:
        self.mirror.give_entities(runner, self.site.shapes, wait)

    def _renew_subjects(self) -> None:
        """Makes `renewed`, all statements of the `changed_subjects`, and `superseded`, those that they had."""
        db = self.db
        db.run("""
            create macro subject_of(s) as (hash(s) >> 1)::bigint;
            alter table came rename to renewed;
            alter table renewed add column subject bigint;
            alter table renewed add column asserted boolean default true;
            update renewed set subject = subject_of(s);
            create view changed_subjects as
            select subject from renewed union select subject from went
            union select subject_of(s) from (from played except from last_played)
            union select subject_of(s) from (from last_played except from played)""")
        unchanged = not (db.has("from last_quads") and db.has("from changed_subjects"))
        db.make("superseded", f"from last_quads semi join changed_subjects using (subject) where not {unchanged}")
        db.run("""
            insert into renewed by name
            select * replace (true as asserted) from superseded anti join went using (id) where id is not null""")
        mark_asserted(db, "renewed", self.site.shapes)
        if db.has("from played"):
            db.run(
                """
                update renewed set asserted = false where (s, p, same_term(o)) in (
                    select (s, p, same_term(o)) from played);
                insert into renewed by name
                select subject_of(s) as subject, $graph as g, s, p, o, true as asserted from played
                where adds and subject in (from changed_subjects)""",
                graph=self.site.config.production.graph,
            )

    def prepare_reading(self, runner: Runner, untyped: Sequence[Sequence[str]] = ()) -> Callable[[], None]:
        """Returns the work that completes the mirror, which may run in another thread.

        `untyped` has the kind and IRI of the entities whose remains are to be read although their type has gone.
        """
        classes = version_of(runner.version("local_classes"), [tuple(row) for row in untyped])
        if self.last and (self.last.statements, self.last.classes) == (self.statements, classes):
            return self._keep_entities
        self.follows &= bool(self.last and self.last.classes == classes)
        runner.need(*CATALOG.split(), *CLASSES.split())
        self.db.load("untyped", "kind varchar, entity varchar", untyped)
        return partial(self._read_entities, classes)

    def _keep_entities(self) -> None:
        assert self.last and self.earlier
        rows = [f"rows_{kind}" for kind in self.site.shapes.kinds]
        for table in ("shifted", "entities", "nodes", "facts", *CLASS_TABLES, *rows):
            save_unchanged(table, self.mirror.folder, self.earlier)
        self.mirror.complete(replace(self.last, mark=self.mark))

    def _read_entities(self, classes: str) -> None:
        db, folder = self.db, self.mirror.folder
        earlier = self.earlier if self.follows else None
        self.mirror.attach_triples(db)
        fetch_none(db)
        if earlier:
            self._reread(earlier, "from untyped")
        else:
            fetch_all(db)
            read_entities(db, self.site.config.language, "select node from typed", "entities", "from untyped")
        db.drop("triples")
        self._save_entities(earlier)
        if not (folder / "shifted.parquet").exists():  # the same statements were read in another way
            db.save("select s, p, o from all_triples limit 0", folder / "shifted.parquet")
        for table in CLASS_TABLES:
            db.save(f"from {table}", folder / f"{table}.parquet")
        parent = self.last.edition if self.last and earlier else None
        edition = uuid.uuid4().hex
        self.mirror.complete(Notes(self.statements, edition, parent, self.basis, classes, self.mark, self.triples))

    def _reread(self, earlier: Path, untyped: str) -> None:
        """An entity is read again if a statement on one of its nodes has changed, or the type of a neighbour."""
        db, nodes, entities = self.db, parquet(earlier, "nodes"), parquet(earlier, "entities")
        db.create_views({"shifted": f"from {parquet(self.mirror.folder, 'shifted')}"})
        db.make("retyped", f"select distinct s as node from shifted where p = '{TYPE}'")
        db.make("reread", "select node as entity from retyped")
        db.load("touched", "node varchar")
        around_retyped = "triples where s in (from retyped) or o in (from retyped)"
        for statements in ("shifted", around_retyped):
            db.make("newly_touched", f"select unnest([s, o]) as node from {statements} except from touched")
            if db.value("insert into touched from newly_touched where not is_literal(node)"):
                db.run(f"""
                    insert into reread
                    select entity from {nodes} semi join newly_touched using (node) except from reread""")
                fetch(db, f"select s from shifted union select node from {nodes} semi join reread using (entity)")
        read_entities(
            db,
            self.site.config.language,
            "from reread",
            f"(select kind, entity from {entities} anti join reread using (entity) union all from entities)",
            f"from ({untyped}) semi join reread using (entity)",
        )
        db.make(
            "recast",
            f"""
            select kind, entity as iri from {nodes} semi join reread using (entity) where depth = 0
            union select kind, entity from facts""",
        )

    def _save_entities(self, earlier: Path | None) -> None:
        db, folder = self.db, self.mirror.folder
        db.make(
            "entities",
            """
            select kind, entity, coalesce(min(value) filter (field = part_of), entity) as root,
                bit_xor(hash(quick_hash(concat(field, '|', node, '|', term, '|', value)), is_hidden,
                    is_confirmed)) as fingerprint
            from facts semi join entities using (kind, entity) join shape_kinds using (kind) group by kind, entity""",
        )
        for table in ("entities", "nodes", "facts"):
            save_changes(db, table, folder, earlier, "from reread", f"from {table}")
        changed = db.column("select distinct kind from recast") if earlier else []
        for name, kind in self.site.shapes.kinds.items():
            if earlier and name not in changed:
                save_unchanged(f"rows_{name}", folder, earlier)
            else:
                iris = f"select iri from recast where kind = {quoted(name)}"
                save_changes(db, f"rows_{name}", folder, earlier, iris, as_rows(kind))
        db.drop("entities", "nodes", "facts")


def mirror_of(folders: Folders, site: Site, night: int) -> Mirror:
    """If the night's mirror has been deleted, it is made from a new snapshot."""
    if (mirror := Mirror(folders.cache, night)).notes:
        return mirror
    with folders.locked(), folders.tables() as db:
        runner = Runner(db, steps_in("model", "production"))
        runner.give_value("shapes", site.shapes, "")
        mirroring = Mirroring(db.in_schema("mirroring"), folders, site, night)
        mirroring.compare()
        mirroring.save_statements()
        mirroring.give_statements(runner)
        mirroring.prepare_reading(runner)()
        return mirroring.mirror
