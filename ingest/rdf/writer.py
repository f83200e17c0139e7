"""Rows to triples: turns edits of fields into triples to add and to retract."""

from ingest.rdf.homes import find_frames, find_homes
from ingest.rdf.retractions import find_retractions, shortcuts_of
from ingest.shapes.catalog import EXISTS
from ingest.tables import Tables
from ingest.terms import PRECISION, TYPE, VIVO
from ingest.values.cleaning import map_distinct
from ingest.values.markup import MAY_NEED_ENCODING, encode

# A value comes to a triple for each `role` of its field.
ROLES = f"""
    from (
        select kind, field, type, form, datatype, object_class,
            unnest(['value', 'inverse', 'class', 'precision']) as role,
            unnest([
                predicate, inverse, if(object_class is null, null, '{TYPE}'), if(type = 'date', '{PRECISION}', null)
            ]) as p
        from shape_fields)
    where p is not null"""
VALUES = f"""
    select line, if(role in ('inverse', 'class'), value, node) as s, p, case
        when role = 'inverse' then node
        when role = 'class' then object_class
        when role = 'precision' then '{VIVO}' || case length(value)
            when 4 then 'yearPrecision'
            when 7 then 'yearMonthPrecision'
            else 'yearMonthDayPrecision' end
        when form = 'iri' then value
        when type = 'date' then literal(value || '-01-01T00:00:00'[length(value) - 3:]) || '^^<' || datatype || '>'
        when datatype is not null and not ends_with(datatype, '#string') then literal(html) || '^^<' || datatype || '>'
        when form = 'tagged' and datatype is null then literal(html) || '@' || $language
        else literal(html) end as o
    from (
        select *, coalesce(encoding, value) as html
        from placed join ({ROLES}) using (kind, field) left join encoded using (type, value))"""
# An entity has its kind's base class, unless it gets a class below that one.
BASES = f"""
    select line, entity, '{TYPE}', base from new_values join shape_kinds using (kind)
    anti join (
        select kind, entity from new_values join shape_kinds using (kind)
        where field = 'type' and (value, base) not in (select (class, above) from ancestry)) using (kind, entity)
    where field = '{EXISTS}' and base is not null"""
# The types and links of each value's node, and of those above it.
FRAMES = f"""
    with made as not materialized (from new_frames join shape_nodes using (kind, slot))
    select line, parent, predicate, node from made
    union all select line, node, inverse, parent from made where inverse is not null
    union all select line, node, '{TYPE}', unnest(classes) from made
    union all select line, s, p, o from old_frames join around on s = node
        where (p = '{TYPE}' and o is distinct from hidden_by) or o = parent
    union all select line, s, p, o from old_frames join around on s = parent and o = node"""
# A shortcut comes with the later of its two ends.
SHORTCUTS = f"""
    with coming as materialized (
        select line, turn, kind, entity, unnest([field, slot]) as field, unnest([value, node]) as value
        from placed where kind in (select kind from shape_shortcuts)),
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
    _encode_texts(db)
    find_homes(db)
    find_frames(db)
    db.make("line_triples", "select line, s, p, o, false as adds, true as present from retracted")
    add = "insert into line_triples select *, true, false from ({})".format
    db.run(add(VALUES), language=language)
    db.run(add(BASES))
    db.run(add(FRAMES))
    if db.has(f"from {edits} semi join shape_shortcuts using (kind)"):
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
    db.drop("homes", "new_frames", "old_frames", "retracted", "encoded")


def _encode_texts(db: Tables) -> None:
    """Makes `encoded`. This is the one place where plain text becomes the HTML that VIVO takes a literal for."""
    map_distinct(
        db,
        f"""
        select type, value from new_values join shape_fields using (kind, field)
        where form <> 'iri' and regexp_matches(value, '{MAY_NEED_ENCODING}')""",
        "encoded",
        "type varchar, value varchar, encoding varchar",
        lambda value_type, value: [(value_type, value, encode(value_type, value))],
    )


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
        from (from {edits} semi join edited_nodes using (entity) where field in ('type', '{EXISTS}'))
        qualify not bool_or(field = '{EXISTS}') over (partition by entity)""",
    )
    db.run(f"""
        create or replace view new_values as
        select line, kind, entity, field, value, slot, turn,
            case when many and slot <> '' then '-' || left(md5(value), 8) else '' end as tag
        from (
            select line, kind, entity, field, new as value from {edits}
            anti join (
                select kind, entity, field, value as new from facts semi join old_facts using (kind, entity, field)
                anti join old_facts using (kind, entity, field, term) where not abroad) using (kind, entity, field, new)
            union all from further_values)
        join shape_fields using (kind, field) where value is not null""")
