"""Makes tonight's mirror from last night's, reading again only the subjects and entities that have changed."""

import uuid
from contextlib import closing
from pathlib import Path

from ingest.fingerprints import fingerprint
from ingest.folders import Folders, fresh_folder
from ingest.layers import save_changes, save_unchanged
from ingest.production import open_production
from ingest.production.asserted import mark_asserted
from ingest.production.base import Production, Taken
from ingest.production.mirror import CLASS_TABLES, Mirror, Notes
from ingest.rdf.neighbourhood import fetch, fetch_all, fetch_none
from ingest.rdf.reader import as_rows, read_entities
from ingest.shapes.catalog import learn_local_classes, load_catalog
from ingest.site import Site
from ingest.sql import parquet, quoted
from ingest.tables import Tables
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
MOST_TO_FOLLOW, SHARE_TO_FOLLOW = 100_000, 0.3  # past both, reading all is quicker than finding what has changed


class Mirroring:
    """Call `compare`, fill `played`, and call `save_statements` and `read`."""

    def __init__(self, db: Tables, folders: Folders, site: Site, night: int) -> None:
        self.db, self.root, self.site = db, folders.root, site
        self.mirror, earlier = Mirror(folders.cache, night), Mirror(folders.cache, night - 1)
        self.basis = fingerprint(site.shapes, site.config.production, site.config.language)
        self.last = earlier.notes if earlier.notes and earlier.notes.basis == self.basis else None
        self.earlier = earlier.folder if self.last else None
        self.mark, self.triples, self.follows = "", 0, False
        self.emptied = 0  # the rows in the table of that name, which only a dump that has lost something makes

    def compare(self, stand_in: Production | None = None) -> Taken:
        db = self.db
        db.load("played", PLAYED)
        for table, schema in (("quads", QUADS), ("played", PLAYED), ("tail", TAIL)):
            db.load(f"no_{table}", schema)
            saved = parquet(self.earlier, table) if self.earlier else f"no_{table}"
            db.run(f"create or replace view last_{table} as from {saved}")
        db.make("tail", "from last_tail")
        with closing(stand_in or open_production(self.site.config.production, self.root)) as production:
            taken = production.snapshot(db, self.last.mark if self.last else "")
        self.mark = taken.mark
        return taken

    def save_statements(self) -> int:
        """Makes `all_triples`, the asserted ones, and returns their number."""
        db, folder = self.db, fresh_folder(self.mirror.folder)
        self._renew_subjects()
        added, removed = (db.value(f"select count(*) from {t} where asserted") for t in ("renewed", "superseded"))
        self.triples = (self.last.triples if self.last else 0) + int(added - removed)
        self.follows = bool(self.last) and added + removed <= max(MOST_TO_FOLLOW, SHARE_TO_FOLLOW * self.triples)
        now, before = (f"select g, s, p, o from {table} where asserted" for table in ("renewed", "superseded"))
        shifted = f"select distinct s, p, o from (({now} except {before}) union all ({before} except {now}))"
        db.save(f"{shifted} where {self.follows}", folder / "shifted.parquet")
        for table in ("played", "tail"):
            db.save(f"from {table}", folder / f"{table}.parquet")
        earlier = self.earlier if db.has("from last_quads") else None
        save_changes(db, "quads", folder, earlier, "from changed_subjects", "from renewed")
        if self.site.config.production.path and removed:
            self.emptied = db.value(f"create table emptied as {EMPTIED}")
        db.run("drop view changed_subjects")
        db.drop("went", "renewed", "superseded")
        self.mirror.attach_triples(db)
        learn_local_classes(db, self.site.shapes, "all_quads")
        return self.triples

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
        mark_asserted(db, "renewed")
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

    def read(self, untyped: str = "select '' as kind, '' as entity where false") -> Mirror:
        """Completes and attaches the mirror. `untyped` is as in `read_entities`.

        If it `follows` the last one, `disturbed` lists the entities that were read again, and their owners.
        """
        db, folder = self.db, self.mirror.folder
        classes = fingerprint(db.tuples("from ancestry order by all"), db.tuples(f"from ({untyped}) order by all"))
        self.follows &= bool(self.last and self.last.classes == classes)
        earlier = self.earlier if self.follows else None
        fetch_none(db)
        if earlier:
            self._reread(earlier, untyped)
        else:
            fetch_all(db)
            read_entities(db, self.site.config.language, "select node from typed", "entities", untyped)
            fetch_none(db)
        self._save_entities(earlier)
        for table in CLASS_TABLES:
            db.save(f"from {table}", folder / f"{table}.parquet")
        parent = self.last.edition if self.last and earlier else None
        self.mirror.complete(Notes(uuid.uuid4().hex, parent, self.basis, classes, self.mark, self.triples))
        self.mirror.attach(db, self.site.shapes)
        return self.mirror

    def _reread(self, earlier: Path, untyped: str) -> None:
        """An entity is read again if a statement on one of its nodes has changed, or the type of a neighbour."""
        db, nodes, entities = self.db, parquet(earlier, "nodes"), parquet(earlier, "entities")
        self.mirror.view(db, "shifted", "shifted")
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
        db.make("disturbed", f"from reread union select owner from {entities} semi join reread using (entity)")

    def _save_entities(self, earlier: Path | None) -> None:
        db, folder = self.db, self.mirror.folder
        db.make(
            "entities",
            """
            select kind, entity, coalesce(owner, entity) as owner from entities left join (
                select kind, entity, min(value) as owner from facts join shape_kinds using (kind)
                where field = part_of group by all) using (kind, entity)""",
        )
        if earlier:
            db.run("insert into disturbed select owner from entities")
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
        load_catalog(db, site.shapes)
        mirroring = Mirroring(db, folders, site, night)
        mirroring.compare()
        mirroring.save_statements()
        return mirroring.read()
