"""Merges one of production's entities into another, as one line that moves every link."""

from ingest.merge.lines import set_aside
from ingest.rdf.neighbourhood import fetch_all
from ingest.tables import Tables
from ingest.terms import CONFIRMED, ORCID_ID, TYPE


def add_merge_edits(db: Tables) -> None:
    """Makes `merges(line, kind, keep, lose)`, and puts their edits in place of others on the same entities."""
    _find_merges(db)
    if not db.has("from merges"):
        return
    fetch_all(db)
    _find_doubled_parts(db)
    _find_moving_values(db)
    set_aside(db, "select entity from moving union select keep from merges", "select lose from merges")
    db.run("""
        insert into edits by name
        select m.* replace (coalesce(l.owner, m.owner) as owner), line as plain, 'merge' as unit,
            l.value as base, coalesce(written, false) as base_written, source as base_source,
            false as asks, false as weak, false as undoes
        from moving m
        left join ledger l on l.kind = m.kind and l.entity = m.entity and l.field = m.field
            and (list_contains(old, l.value) or new is null and m.entity in (select lose from merges))""")


def _find_merges(db: Tables) -> None:
    db.make(
        "merges",
        """
        with asked as (
            select id, digest('merge|' || id) as line, arg_min(a.kind, a.kind = 'journals') as kind,
                target as keep, subject as lose
            from answers join entities a on a.entity = subject join entities b on b.entity = target and b.kind = a.kind
            where type = 'merge' group by all),
        open as (
            from asked where line not in (select line from decided where verdict = 'rejected')
                and not list_has_any([keep, lose], (select coalesce(list(entity), []) from suppressed)))
        -- Merges that touch each other take turns, a night each.
        from open where not exists (
            from open earlier where id < open.id and list_has_any([keep, lose], [open.keep, open.lose]))""",
    )


def _find_moving_values(db: Tables) -> None:
    """Makes `moving`. Where both have a value in a one-value field, the survivor's stays."""
    db.make(
        "moving",
        """
        with own as (
            from merges join facts on entity = lose and facts.kind = merges.kind
            where value is not null and not abroad),
        kept as (
            select keep, field, value from merges join facts on entity = keep
            where value is not null and not abroad),
        copied as (
            select line, f.kind, keep, if(type = 'exact', bare(value), value) as value, case
                when many or (keep, field) not in (select (keep, field) from kept) then field
                else also_in end as field
            from own join shape_fields f using (kind, field)
            where field <> 'exists' and value <> keep
                and (grp <> 'name' or (keep, 'family_name') not in (select (keep, field) from kept))
                and not exists (
                    from kept k
                    where k.keep = own.keep and k.field in (f.field, also_in)
                        and normal(type, k.value) = normal(type, own.value)))
        select line, kind, lose as entity, lose as owner, field, list(distinct value) as old, null::varchar as new
        from own group by all
        union all
        select line, kind, keep, keep, field, [], min(value) from copied join shape_fields using (kind, field)
        group by line, kind, keep, field, item_of(many, type, value)
        union all
        select line, f.kind, entity, owner, field, list(distinct value), null from doubled join facts f using (entity)
        where value is not null group by all
        union all
        select distinct line, f.kind, entity, entity, field, [lose], if(entity <> keep, keep, null)
        from merges join facts f on value = lose and entity <> lose anti join doubled using (entity)""",
    )


def _find_doubled_parts(db: Tables) -> None:
    """Makes `doubled`: the authorships and roles that would stand twice in a list after the merge."""
    db.make(
        "doubled",
        """
        with listed as (
            select kind, entity,
                min(value) filter (field = part_of) as owner,
                min(value) filter (field = agent_field) as agent,
                min(value) filter (field = 'family_name') as family,
                min(value) filter (field = 'given_name') as given
            from facts join shape_kinds using (kind) join part_agents using (kind) group by all),
        named as (
            select l.* exclude (family, given), fold(coalesce(family_name, family)) as family,
                left(fold(coalesce(given_name, given)), 1) as initial
            from listed l left join rows_people on iri = agent)
        select line, a.entity, a.owner from merges join named a on a.agent = lose join named b on b.agent = keep
        where a.owner = b.owner and a.kind = b.kind
        union
        select line, a.entity, a.owner from merges join named a on a.owner = lose join named b on b.owner = keep
        where a.kind = b.kind and (
            a.agent = b.agent
            or ((a.agent is null or b.agent is null) and a.family = b.family
                and coalesce(a.initial = b.initial, true)))""",
    )


def add_merge_triples(db: Tables) -> None:
    """What no shape describes moves to the survivor as it is."""
    if not db.has("from merges"):
        return
    db.run("""
        insert into line_triples
        with going as (select line, lose as node, keep from merges union all select line, entity, null from doubled),
        rest as (
            from (
                select line, keep, node, s, p, o from going join triples on s = node
                union select line, keep, node, s, p, o from going join triples on o = node
            ) anti join line_triples using (line, s, p, o)),
        moved as (
            select line, if(s = node, keep, s) as s, p, if(o = node, keep, o) as o from rest
            where keep is not null and keep not in (s, o))
        select line, s, p, o, false, true from rest
        union
        select line, s, p, o, true, (s, p, o) in (select (s, p, o) from triples) from moved""")
    _drop_lost_ids(db)


def _drop_lost_ids(db: Tables) -> None:
    """A confirmation moves only with its ORCID iD. An iD that nobody has any more loses its type."""
    db.run(f"""
        delete from line_triples
        where adds and p = '{CONFIRMED}' and (o, s) not in (
            select (s, o) from triples where p = '{ORCID_ID}'
            union all select (s, o) from line_triples where p = '{ORCID_ID}' and adds);
        insert into line_triples
        with lost as (
            select line, s from line_triples semi join merges using (line) where p = '{CONFIRMED}' and not adds),
        staying as (
            select s, p, o from triples anti join (from line_triples semi join lost using (line)) using (s, p, o)
            union all select s, p, o from line_triples where adds)
        select line, s, p, o, false, true from lost join triples using (s)
        where p = '{TYPE}' and s not in (select unnest([s, o]) from staying where p <> '{TYPE}')""")
