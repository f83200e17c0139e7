"""Finds or mints the entities of records that have no link yet."""

from dataclasses import dataclass

from ingest import matching
from ingest.identity.links import natural_keys
from ingest.identity.links.minting import new_iri
from ingest.identity.profiles import make_record_rows, production_outlines, record_profiles, works_in_full
from ingest.matching.job import KINDS as SCORED_KINDS
from ingest.model.shapes.model import Kind
from ingest.pipeline.tables import Tables, quoted
from ingest.site import Site


def add_links(db: Tables, query: str, **parameters: object) -> None:
    """Moves from `todo` to `linked` the records of a query for (record, entity, how), and perhaps `evidence`."""
    db.run(
        f"""
        insert into linked by name
        select found.*, source, kind, key, fill_only, fingerprint, false as waiting
        from ({query}) found join todo using (record)""",
        **parameters,
    )
    db.run("delete from todo where record in (select record from linked)")


@dataclass
class Batch:
    """One source's records of one kind or, with no source, all mentions of it. Earlier batches count as known."""

    db: Tables
    site: Site
    kind: Kind
    source: str | None

    def __post_init__(self) -> None:
        self.settings = self.site.config.sources.get(self.source or "")
        self.new_iri = new_iri(self.db, self.site, self.kind, self.source)

    def link(self) -> None:
        members = f"not fill_only and source = {quoted(self.source)}" if self.source else "fill_only"
        self.db.run(f"create or replace view batch as from todo anti join asked using (record) where {members}")
        self._link_by_keys()
        if not self.db.has("from batch"):
            return
        self._make_profiles()
        self._match()
        if self.source or self.kind.made_by_mention:
            self._mint()
        self._ask()

    def _link_by_keys(self) -> None:
        if self.settings and self.settings.same_keys_as:
            add_links(
                self.db,
                """
                with others as (from linked union all by name from earlier_links anti join linked using (record))
                select batch.record, entity, 'key' as how from batch join others using (kind, key)
                where others.source = $other and not others.fill_only""",
                other=self.settings.same_keys_as,
            )
        if self.settings and self.settings.iri:
            self._reject_clashing_iris()
            own = f"select record, {self.new_iri} as entity, 'iri' as how from batch where entity in (from anchored)"
            add_links(self.db, own)

    def _reject_clashing_iris(self) -> None:
        self.db.make(
            "clashing",
            f"""
            from (select *, {self.new_iri} as value from batch) where value in (
                select entity from (select kind, entity from entities union all select kind, entity from linked)
                group by entity having not bool_or(kind = $kind))""",
            kind=self.kind.name,
        )
        self.db.run(
            """
            insert into noted by name
            select 'rejected' as level, source, kind, key, place, 'iri' as field, value, inputs as records,
                'something of another kind has this IRI; give the source an iri pattern of its own' as problem
            from clashing""",
        )
        self.db.run("delete from todo where record in (select record from clashing)")

    def _make_profiles(self) -> None:
        """Makes `incoming`, and `known`: production and what tonight's links add, less what this source has taken."""
        db, kind = self.db, self.kind
        db.make(
            "profiled",
            """
            select record, null as entity from batch
            where record::varchar not in (select subject from record_answers where answer = 'new' and type <> 'reused')
            union all
            select record, entity from linked
            where kind = $kind and not waiting and (kind = 'people' or entity not in (
                select entity from entities where kind = $kind))""",
            kind=kind.name,
        )
        make_record_rows(db, kind, "profiled")
        db.make("profiles", f"from ({record_profiles(kind)}) join profiled using (record)")
        columns = "* exclude (record, entity) from profiles"
        db.make("incoming", f"select record::varchar as id, {columns} where entity is null")
        db.make(
            "known",
            f"""
            from (({production_outlines(kind)}) union all by name select entity as id, {columns}
                where entity is not null)
            where {self._may_repeat} or id not in (
                select entity from linked anti join unlisted using (record) where source = $source
                    and not (fill_only or waiting))""",
            source=self.source,
        )

    @property
    def _may_repeat(self) -> bool:
        """A source lists a person or a unit once, but may well list a work twice."""
        return not self.source or self.kind.name == "publications"

    def _match(self) -> None:
        """Leaves in `answered` the matcher's answers for the records that are still without a link."""
        db, kind = self.db, self.kind
        identifiers_only = bool(self.settings and self.settings.match == "identifiers")
        if kind.joins:
            natural_keys.match_joins(db, kind, self.source)
        elif kind.name in SCORED_KINDS:
            self._score("known", "answered", identifiers_only)
        else:
            natural_keys.match_names(db, kind, identifiers_only)
        if not self.source and kind.name == "people":
            self._settle_whole_names()
        if not self._may_repeat:
            db.run("""
                update answered set decision = 'review' where decision = 'match' and match in (
                    select match from answered where decision = 'match' group by match having count(*) > 1)""")
        add_links(
            db,
            """
            select id::bigint as record, match as entity, 'match' as how, evidence from answered
            where decision = 'match' and match in (select id from known)""",
        )
        db.make("answered", "from answered where id::bigint in (select record from todo)")

    def _settle_whole_names(self) -> None:
        """Two records that claim one person are in doubt, but any number of mentions may name the same one."""
        self.db.run("""
            update answered set decision = 'match' where id in (select id from answered group by id having count(*) = 1)
                and (id, match) in (
                    select (i.id, k.id) from incoming i
                    join known k on fold(i.family_name) = fold(k.family_name)
                        and fold(i.given_name) = fold(k.given_name)
                    where length(fold(i.given_name)) > 2 and coalesce(i.orcid, i.email, i.middle_name) is null)""")

    def _score(self, known: str | None, into: str, identifiers_only: bool = False) -> None:
        matching.match(
            self.db,
            self.kind.name,
            "incoming",
            known,
            into=into,
            identifiers_only=identifiers_only,
            forbidden="forbidden",
            models=self.site.models,
            in_full=works_in_full if self.kind.name == "publications" else None,
        )

    def _mint(self) -> None:
        """Records that are one new entity share the IRI of the one with the least key."""
        # Of two new records that are in doubt only about each other, the first is made and the second asks.
        self.db.make(
            "unsure",
            """
            select id::bigint as record from answered where decision = 'review' and (
                match in (select id from known) or match < id
                or match not in (select id from answered where decision = 'review'))""",
        )
        self.db.make("fresh", "from batch anti join unsure using (record)")
        add_links(
            self.db,
            f"""
            select record, if(evidence is null, 'new', 'match') as how, evidence,
                first(own) over (partition by coalesce(cluster, record::varchar) order by key, record) as entity
            from (select *, {self.new_iri} as own from fresh) left join ({self._clusters()}) using (record)""",
        )

    def _clusters(self) -> str:
        """A query for the (record, cluster, evidence) of the fresh records that belong together."""
        if self.source:
            return "select id::bigint as record, match as cluster, evidence from answered where decision <> 'review'"
        if self.kind.name == "journals":
            self.db.make("incoming", "from incoming where id::bigint in (select record from fresh)")
            self._score(None, "grouped")
            return """
                select distinct id::bigint as record, if(decision = 'review', apparent, match) as cluster,
                    if(decision = 'match', evidence, null) as evidence
                from grouped"""
        # By name, unless identifiers show that several bear it.
        return """
            select record, null::varchar as evidence, concat(gist(key), case
                when count(distinct value) over (partition by gist(key)) > 1 then value end) as cluster
            from fresh left join (select record, value from cells_to_resolve where field = 'ror') using (record)"""

    def _ask(self) -> None:
        self.db.run("""
            insert into asked
            select id::bigint, 'match', coalesce(entity, match), probability, a.evidence
            from answered a left join linked on match = record::varchar
            where decision = 'review' and id::bigint in (select record from todo)
                and (entity is not null or match in (select id from known))""")
