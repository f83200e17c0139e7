"""Links every subject to an entity, kind by kind: verdicts, last night's links, keys, the matcher, and else a new IRI."""

from dataclasses import dataclass

from ingest import matching
from ingest.findings import report
from ingest.identity import natural_keys, people
from ingest.identity.minting import new_iri
from ingest.identity.profiles import make_subject_rows, production_profiles, subject_profiles
from ingest.matching.job import KINDS as SCORED_KINDS
from ingest.shapes.model import Kind
from ingest.site import Site
from ingest.tables import Tables

# A `waiting` link is in question: its record says nothing new until a curator has answered.
LINKS = (
    "record bigint, source varchar, kind varchar, key varchar, weak boolean, entity varchar, how varchar,"
    "evidence varchar, fingerprint bigint, waiting boolean"
)
DOUBTS = "record bigint, type varchar, candidate varchar, probability double, evidence varchar"


def link_subjects(db: Tables, site: Site, rematch: bool) -> None:
    """Makes `links`, `doubts` (the candidates of records in question), and the view `referred` of resolved pointers."""
    db.load("links", LINKS)
    db.load("doubts", DOUBTS)
    db.load("withheld", "record bigint, field varchar")
    db.make("suppressed", "from last_suppressed where suppression in (select id from suppressions)")
    db.make("anchored", "select entity from entities union select entity from ledger where field = 'exists'")
    db.make("forbidden", "select subject as id, target as match from answers where answer = 'different'")
    db.run("""
        create or replace view referred as
        with current as (select record, entity, waiting from links),
        targets as (
            select record as target, entity from current where not waiting
            union all
            select record, entity from last_links anti join subjects using (record) semi join entities using (entity))
        select record, field, n, p.kind, entity from (
            select p.*, entity from pointers p join targets using (target)
            union all
            select p.*, entity from (from pointers anti join targets using (target)) p
            join entities e on e.kind = p.kind and entity = key) p
        where entity not in (select entity from gone union all select entity from suppressed)""")
    present = db.column("select distinct kind from subjects")
    for kind in site.shapes.whole_kinds:
        if kind.name in present:
            Linker(db, site, kind).link(rematch)
        if kind.name == "people":
            people.check_people(db)


@dataclass
class Linker:
    db: Tables
    site: Site
    kind: Kind

    def link(self, rematch: bool) -> None:
        self._take_subjects()
        self._add(
            "select record, target as entity from todo join verdicts_same on subject = record::varchar", "verdict"
        )
        self._keep_links(rematch)
        for source in self.db.column(
            "select source from todo where not weak group by source order by min(precedence), source"
        ):
            self._link_batch(source)
        if self.db.has("from todo where weak"):
            self._link_batch(None)
        self._reject_incomplete()

    def _take_subjects(self) -> None:
        kind = self.kind
        naming = [kind.label_field, "given_name", "family_name", "start", "iri", *kind.identifiers, *kind.joins]
        self.db.make(
            "todo",
            """
            select s.*, coalesce(fingerprint, 0) as fingerprint from (from subjects where kind = $kind) s left join (
                select record, bit_xor(digest(field || value)) as fingerprint from subject_cells
                where field in (select unnest($naming)) and record in (select record from subjects where kind = $kind)
                group by record) using (record)""",
            kind=kind.name,
            naming=naming,
        )
        self.db.make(
            "verdicts_same",
            """
            select subject, arg_max(target, id) as target from answers where answer in ('same', 'new')
            group by subject having arg_max(answer, id) = 'same'""",
        )

    def _add(self, query: str, how: str | None = None, **parameters: object) -> None:
        """Links the records of a query for (record, entity), which gives `how` and `evidence` unless `how` is passed."""
        reason = f"'{how}', null" if how else "how, evidence"
        self.db.run(
            f"""
            insert into links select record, source, kind, key, weak, entity, {reason}, fingerprint, false
            from ({query}) join todo using (record)""",
            **parameters,
        )
        self.db.run("delete from todo where record in (select record from links)")

    def _keep_links(self, rematch: bool) -> None:
        """A link to an entity that is not in VIVO yet holds only until someone makes one there that might be the same."""
        newcomers = self.db.has(
            """
            from entities anti join last_entities using (kind, entity) anti join last_links using (entity)
            where kind = $kind""",
            kind=self.kind.name,
        )
        self._add(f"""
            select record, entity, how, evidence from last_links l join todo using (record)
            where how <> 'verdict' and (record::varchar, entity) not in (select (id, match) from forbidden)
                and (entity in (from anchored) or (l.fingerprint = todo.fingerprint and not {rematch or newcomers}))""")

    def _link_batch(self, source: str | None) -> None:
        """Links one source's records, or all mentions."""
        db, settings = self.db, self.site.config.sources.get(source or "")
        db.run(
            f"create or replace view batch as from todo where {'not weak' if source else 'weak'}"
            + (f" and source = '{source}'" if source else "")
            + " and record not in (select record from doubts)"
        )
        self._add(
            """
            select record, entity from batch join cells using (record) join entities using (kind)
            where field = 'iri' and entity = value""",
            "iri",
        )
        if settings and settings.same_keys_as:
            self._add(
                """
                select batch.record, entity from batch join (from links union all by name from last_links anti join links using (record)) l
                    using (kind, key) where l.source = $other""",
                "key",
                other=settings.same_keys_as,
            )
        if settings and settings.iri:
            self._add(
                f"select record, {new_iri(self.db, self.site, self.kind, source)} as entity from batch where entity in (from anchored)",
                "iri",
            )
        self._match(source, identifiers_only=bool(settings and settings.match == "identifiers"))
        if source or self.kind.made_by_mention:
            self._mint(source)

    def _match(self, source: str | None, identifiers_only: bool) -> None:
        db, kind = self.db, self.kind
        self._make_profiles(source)
        if kind.joins:
            natural_keys.match_joins(db, kind)
        elif kind.name in SCORED_KINDS:
            self._score("known", "answered", identifiers_only)
        else:
            natural_keys.match_names(db, kind, identifiers_only)
        if source and kind.name != "publications":  # a source lists a person once, but may well list a work twice
            db.run("""
                update answered set decision = 'review' where decision = 'match'
                    and match in (select match from answered where decision = 'match' group by match having count(*) > 1)""")
        self._add("""
            select id::bigint as record, match as entity, 'match' as how, evidence from answered
            where decision = 'match' and match in (select id from known)""")
        db.make("answered", "from answered where id::bigint in (select record from todo)")

    def _score(self, known: str | None, into: str, identifiers_only: bool) -> None:
        matching.match(
            self.db,
            self.kind.name,
            "incoming",
            known,
            into=into,
            forbidden="forbidden",
            identifiers_only=identifiers_only,
            models=self.site.models,
        )

    def _make_profiles(self, source: str | None) -> None:
        """Makes `incoming`, and `known`: production, and what tonight's links add to it."""
        db, kind = self.db, self.kind
        db.make(
            "profiled",
            """
            select record, null as entity from batch where record::varchar not in (select subject from answers where answer = 'new')
            union all
            select record, entity from links
            where kind = $kind and (kind = 'people' or entity not in (select entity from entities))""",
            kind=kind.name,
        )
        make_subject_rows(db, kind, "profiled")
        db.make("profiles", f"from ({subject_profiles(kind)}) join profiled using (record)")
        db.make(
            "incoming", "select record::varchar as id, * exclude (record, entity) from profiles where entity is null"
        )
        db.make(
            "known",
            f"""
            from (({production_profiles(kind)}) union all by name
                select entity as id, * exclude (record, entity) from profiles where entity is not null)
            where id not in (select entity from links where source = $source and kind = $kind and not weak and kind <> 'publications')""",
            source=source,
            kind=kind.name,
        )
        db.make(
            "vacated",
            "select entity from last_links anti join subjects using (record) where source = $source",
            source=source,
        )

    def _mint(self, source: str | None) -> None:
        """Records that are one new entity share the IRI of the one with the least key."""
        db, kind = self.db, self.kind
        db.make("fresh", "from batch where record::varchar not in (select id from answered where decision = 'review')")
        db.make(
            "clusters",
            "select id::bigint as record, match as cluster, evidence from answered where decision <> 'review' and match is not null",
        )
        if not source and kind.name == "journals":
            db.make("incoming", "from incoming where id::bigint in (select record from fresh)")
            self._score(None, "grouped", identifiers_only=False)
            db.make(
                "clusters",
                "select distinct id::bigint as record, if(decision = 'review', apparent, match) as cluster, if(decision = 'match', evidence, null) as evidence from grouped",
            )
        elif not source:
            db.make("clusters", "select record, fold(key) as cluster, null::varchar as evidence from fresh")
        self._add(f"""
            select record, arg_min(entity, (key, record)) over (partition by coalesce(cluster, record::varchar)) as entity,
                case when evidence is null then 'new' else 'match' end as how, evidence
            from (select *, {new_iri(self.db, self.site, self.kind, source)} as entity from fresh) left join clusters using (record)""")
        db.run("""
            insert into doubts select id::bigint, 'match', coalesce(entity, match), probability, a.evidence
            from answered a left join links on match = record::varchar
            where decision = 'review' and (entity is not null or match in (select id from known))""")

    def _reject_incomplete(self) -> None:
        """A new entity needs every value that its shape requires. A record that adds to an existing one does not."""
        db = self.db
        db.make(
            "lacking",
            """
            with unborn as (from links where kind = $kind and entity not in (from anchored)),
            given as (
                select entity, field from unborn join subject_cells using (record) where detail = '' and value is not null
                union all
                select unborn.entity, field from unborn join referred using (record))
            select record, arg_min(field, turn) as field from unborn join shape_fields using (kind)
            anti join given using (entity, field) where required and derive is null and field <> 'exists' group by record""",
            kind=self.kind.name,
        )
        report(
            db,
            """
            select 'rejected' as level, source, s.kind, s.key, place, field, p.key as value, inputs as records,
                case when p.key is null then 'it has no ' || replace(field, '_', ' ')
                    else 'its ' || field || ' is not known' end as problem
            from lacking join subjects s using (record) left join pointers p using (record, field) where not weak""",
        )
        db.run("delete from links where record in (select record from lacking)")


def links_to_keep() -> str:
    """Tonight's links, and those of records that have gone, so that a key that returns gets its old IRI."""
    return """
        from links union all by name
        from last_links anti join links using (record)
        where not weak and how <> 'verdict' and (record::varchar, entity) not in (select (id, match) from forbidden)
            or (not weak and record not in (select record from subjects))"""
