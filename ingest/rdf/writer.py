"""Rows to triples: turns edits of fields into triples to add and to retract."""

from ingest.rdf.neighbourhood import fetch
from ingest.rdf.retractions import find_retractions, shortcuts_of
from ingest.shapes.catalog import EXISTS
from ingest.tables import Tables
from ingest.terms import PRECISION, TYPE, VIVO

# The types and links of each value's node, and of those above it.
FRAMES = f"""
    with made as not materialized (from frames join shape_nodes using (kind, slot) where fresh)
    select line, parent, predicate, node from made
    union all select line, node, inverse, parent from made where inverse is not null
    union all select line, node, '{TYPE}', unnest(classes) from made
    union all select line, s, p, o from frames join around on s = node where not fresh and (p = '{TYPE}' or o = parent)
    union all select line, s, p, o from frames join around on s = parent and o = node where not fresh"""
# A shortcut comes with the later of its two ends.
SHORTCUTS = f"""
    with coming as materialized (
        select line, turn, kind, entity, unnest([field, slot]) as field, unnest([value, node]) as value
        from placed join shape_fields using (kind, field) where kind in (select kind from shape_shortcuts)),
    ends as materialized (
        select kind, entity, field, value from coming
        union
        from shortcut_ends anti join ends_going using (kind, entity, field, value)
        semi join coming using (kind, entity))
    select arg_max(line, turn), s, p, o from ({shortcuts_of("ends")}) x
    join coming c on c.kind = x.kind and c.entity = x.entity and c.field in (start, finish)
    group by x.entity, s, p, o"""


def write_shapes(db: Tables, edits: str, language: str) -> None:
    """Makes `line_triples(line, s, p, o, adds, present)` from `edits(line, kind, entity, field, old[], new)`.

    Any set of lines can be applied. A triple is there afterwards if one of them adds it, and goes if all the lines
    that retract it are among them. So each line adds the whole frame of nodes that its value hangs in, `present`
    saying what production has already. Lines that only work together are paired in `tied_lines(line, needed)`.
    """
    find_retractions(db, edits)
    _gather_new_values(db, edits)
    _find_homes(db)
    db.make("line_triples", "select line, s, p, o, false as adds, true as present from retracted")
    add = "insert into line_triples select *, true, false from ({})".format
    db.run(add(_values()), language=language)
    _find_frames(db)
    db.run(add(FRAMES))
    db.run(add(SHORTCUTS))
    db.run("""
        update line_triples l set present = true from triples t
        where adds and t.s = l.s and t.p = l.p and t.o = l.o""")
    db.make(
        "tied_lines",
        """
        select distinct a.line, b.line as needed from detached a join detached b using (kind, entity, node)
        where a.line <> b.line""",
    )
    db.drop("homes", "placed", "frames", "retracted")


def _gather_new_values(db: Tables, edits: str) -> None:
    """Makes the view `new_values`, without those that stand beside the old value already.

    The values that stay on a node that has to be left behind are written again on our own. And losing a subtype must
    not leave an entity with no type at all.
    """
    db.make(
        "further_values",
        f"""
        select distinct line, f.kind, f.entity, field, value
        from (from facts anti join old_facts using (kind, entity, field, term)) f
        join lineage l using (kind, entity, node)
        join detached d on d.kind = l.kind and d.entity = l.entity and d.node = l.above
        where value is not null and not abroad
        union all
        select line, kind, entity, '{EXISTS}', 'yes'
        from (from {edits} where field = 'type') anti join (from {edits} where field = '{EXISTS}') using (entity)""",
    )
    db.run(f"""
        create or replace view new_values as
        select line, kind, entity, field, value, slot,
            case when many and slot <> '' then '-' || left(md5(value), 8) else '' end as tag
        from (
            select line, kind, entity, field, new as value from {edits}
            anti join (
                select kind, entity, field, value as new from facts semi join old_facts using (kind, entity, field)
                anti join old_facts using (kind, entity, field, term) where not abroad) using (kind, entity, field, new)
            union all from further_values)
        join shape_fields using (kind, field) where value is not null""")


def _find_homes(db: Tables) -> None:
    """Chooses each new value's node: the one that held the old value, else another in its slot, else a new one."""
    db.make(
        "homes",
        """
        with needed as (
            select distinct v.kind, entity, x.slot, case when x.per_value then tag else '' end as tag
            from new_values v join field_paths x using (kind, field)),
        usable as (
            select kind, entity, slot, '' as tag, node, parent
            from edited_nodes anti join left_behind using (kind, entity, node) where not starts_with(node, '_:')
            qualify row_number() over (
                partition by kind, entity, slot
                order by node in (select above from old_facts join lineage using (node)) desc, node) = 1)
        select kind, entity, slot, tag, coalesce(node, own_node(entity, slot) || tag) as node, parent,
            node is null as fresh
        from needed left join usable using (kind, entity, slot, tag)""",
    )
    # What a deletion in VIVO left behind may still use a name.
    fetch(db, "select node from homes where fresh")
    while db.value("update homes set node = node || 'x' where fresh and node in (select s from triples)"):
        fetch(db, "select node from homes where fresh")
    db.make(
        "homes",
        """
        select h.* replace (coalesce(h.parent, above.node, h.entity) as parent)
        from homes h join shape_nodes x using (kind, slot)
        left join homes above on above.kind = h.kind and above.entity = h.entity and above.slot = x.parent_slot""",
    )
    db.make(
        "placed",
        """
        select line, kind, entity, field, value, coalesce(node, entity) as node
        from new_values left join homes using (kind, entity, slot, tag)""",
    )


def _find_frames(db: Tables) -> None:
    """Makes `frames`, from the deepest nodes up. A recursive query would not spill to disk."""
    db.load(
        "frames", "line bigint, kind varchar, entity varchar, slot varchar, node varchar, parent varchar, fresh boolean"
    )
    for depth in db.column("select distinct depth from shape_nodes order by depth desc"):
        db.run(f"""
            insert into frames
            with known as (
                select kind, entity, slot, node, parent, fresh from homes where fresh
                union all select kind, entity, slot, node, parent, false from edited_nodes),
            needed as (
                select line, kind, entity, node from placed where node <> entity
                union all select line, kind, entity, parent from frames where parent <> entity)
            select distinct line, kind, entity, slot, node, parent, fresh from needed
            join (from known semi join (from shape_nodes where depth = {depth}) using (kind, slot))
                using (kind, entity, node)""")


def _values() -> str:
    return f"""
        with v as not materialized (from placed join shape_fields using (kind, field))
        select line, node as s, predicate as p, case
            when form = 'iri' then value
            when type = 'date' then literal(value || '-01-01T00:00:00'[length(value) - 3:]) || '^^<' || datatype || '>'
            when datatype is not null and not ends_with(datatype, '#string')
                then literal(value) || '^^<' || datatype || '>'
            when form = 'tagged' and datatype is null then literal(value) || '@' || $language
            else literal(value) end as o
        from v where predicate is not null
        union all
        select line, value, inverse, node from v where inverse is not null
        union all
        select line, value, '{TYPE}', object_class from v where object_class is not null
        union all
        select line, node, '{PRECISION}', '{VIVO}' || case length(value)
            when 4 then 'yearPrecision'
            when 7 then 'yearMonthPrecision'
            else 'yearMonthDayPrecision' end
        from v where type = 'date'
        union all
        select line, entity, '{TYPE}', base from placed e join shape_kinds using (kind)
        where field = '{EXISTS}' and base is not null and (kind, entity) not in (
            select (kind, entity) from placed t join shape_kinds using (kind)
            where field = 'type' and (value, base) not in (select (class, above) from ancestry))"""
