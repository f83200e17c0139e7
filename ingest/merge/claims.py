"""What each source says of each entity, and which of it is wanted tonight."""

from ingest.merge.derived import derive_values
from ingest.merge.repairs import clean_kept_values, recognize_own_literals
from ingest.quality.choosing import settle_disagreements
from ingest.sql import repeats
from ingest.tables import Tables

DERIVED = 9000  # the precedence of values that no source gives


def find_wanted(db: Tables) -> None:
    """Makes `wanted(kind, entity, owner, field, item, value, source, weak)`.

    `owner` is the entity whose change a value belongs to: for an authorship, its work. `item` tells the values of a
    many-value field apart. A field that is in the ledger and not in `wanted` is wanted empty.
    """
    _claim_for_records(db)
    _claim_for_parts(db)
    _keep_unknown_values(db)
    db.run("delete from claims where owner in (select entity from gone) or entity in (select entity from gone)")
    if db.has("from suppressed"):
        db.run("delete from claims where value in (select entity from suppressed)")
    settle_disagreements(db)
    _add_defaults(db)
    _choose(db)
    db.drop("claims")
    clean_kept_values(db)
    recognize_own_literals(db)
    derive_values(db)


def _claim_for_records(db: Tables) -> None:
    db.make(
        "claims",
        """
        with given as (
            select record, field, value from subject_cells where detail = '' and value is not null
            union all select record, field, entity from referred
            union all select record, 'exists', 'yes' from active_links)
        select kind, entity, entity as owner, field, value, source, precedence, weak, key
        from given join active_links using (record) semi join shape_fields using (kind, field)
        anti join withheld using (record, field)
        where value <> entity""",
    )


def _claim_for_parts(db: Tables) -> None:
    db.run("""
        insert into claims
        with named as (
            select kind, part, owner, source, precedence, unnest([
                'exists', part_of, agent_field, 'family_name', 'given_name', 'suffix', 'rank', 'type'
            ]) as field, unnest([
                'yes', owner, agent, if(agent is null, family, null), if(agent is null, given, null),
                if(agent is null, suffix, null), rank::varchar, mention_type
            ]) as value
            from credits join shape_kinds using (kind) join part_agents using (kind)
            union all
            select kind, part, owner, source, precedence, detail, value from credits join cells using (record, field, n)
            where (kind, detail) in (select (kind, field) from shape_fields where slot = '' and field <> 'rank'))
        select kind, part, owner, field, value, source, precedence, false, ''
        from named semi join shape_fields using (kind, field) where value is not null""")


def _keep_unknown_values(db: Tables) -> None:
    """Where a source is silent on a field, or what it says cannot be used, the value that it gave before stands."""
    db.make(
        "unknown",
        """
        select record, field from cells where value is null
        union select record, field from doubtful union from withheld""",
    )
    db.run("""
        insert into claims
        with speakers as (
            select record, entity as owner, l.source, l.key, l.kind as owner_kind, precedence, mapped, waiting
            from links l join subjects using (record)
            where not l.weak and entity in (select owner from ledger)
                and entity not in (select entity from suppressed)),
        silent as (
            select owner, source, key, precedence, kind, field from speakers join shape_fields on kind = owner_kind
            where derive is null and (
                waiting
                or (field <> 'exists' and not list_contains(mapped, field))
                or (record, field) in (select (record, field) from unknown))),
        silent_lists as (
            select owner, source, key, precedence, part as kind from speakers join pointing on kind = owner_kind
            where part is not null group by all
            having bool_or(waiting or (record, field) in (select (record, field) from unknown))
                or not bool_or(list_contains(mapped, field)))
        select kind, entity, owner, field, value, source, precedence, false, key || ' (as before)'
        from ledger join silent using (kind, owner, source, field)
        union all
        select kind, entity, owner, field, value, source, precedence, false, ''
        from ledger join silent_lists using (kind, owner, source) anti join claims using (kind, entity)
        where (owner, kind) not in (select (owner, kind) from credits c where c.source <> ledger.source)""")


def _add_defaults(db: Tables) -> None:
    """Defaults are for entities that we make, not for those that we find. The base class as a type asks for none."""
    base = "field = 'type' and (kind, value) in (select (kind, base) from shape_kinds where base is not null)"
    db.run(f"""
        insert into claims
        with substitutes as (
            select f.kind, entity, f.field,
                arg_min(coalesce(name, value), (c.field = 'type', precedence, value)) as value
            from (select kind, field, unnest(default_from) as other from shape_fields) f
            join claims c on c.kind = f.kind and c.field = other
            left join term_names on term = value group by all)
        select distinct c.kind, c.entity, owner, f.field, coalesce(s.value, fallback), null, {DERIVED}, true, ''
        from claims c join shape_fields f using (kind)
        left join substitutes s on s.kind = c.kind and s.entity = c.entity and s.field = f.field
        where c.field = 'exists' and fallback is not null
            and (c.entity not in (select entity from entities)
                or c.entity in (select entity from ledger where field = 'exists' and written))
            and (c.entity, f.field) not in (select (entity, field) from claims where field = 'type')""")
    db.run(f"delete from claims where {base}")


def _choose(db: Tables) -> None:
    """The first source wins a one-value field; a many-value field takes all. Mentions prefer what is there already."""
    db.make(
        "wanted",
        f"""
        with ranked as not materialized (
            select c.*, item_of(many, type, value) as item, hash(entity, field) as slot,
                case when weak then (kind, entity, field, value) not in (
                    select (kind, entity, field, value) from ledger
                    where entity in (select entity from claims where weak)) else false end as novel
            from claims c join shape_fields using (kind, field)),
        rivalled(slot) as materialized ({repeats("hash(entity, field)", "claims")})
        select kind, entity, owner, field, item, value, source, weak from ranked anti join rivalled using (slot)
        union all
        select kind, entity, owner, field, item, top[7], top[8], top[1] from (
            select kind, entity, owner, field, item, min(
                (weak, precedence = {DERIVED}, novel, precedence, if(weak, -length(value), 0), key, value, source)
            ) as top
            from ranked semi join rivalled using (slot) group by all)""",
    )
