"""Rows to triples, the removing half: which of production's triples go when values do."""

from ingest.shapes.catalog import EXISTS
from ingest.tables import Tables
from ingest.terms import LABEL, PRECISION, TYPE


def find_retractions(db: Tables, edits: str) -> None:
    """Makes `retracted(line, s, p, o)`: the old values of the edits, and the nodes that hold nothing else.

    It also leaves `edited_nodes` (the nodes of the edited entities), `around` (every triple that touches one of them),
    `old_facts`, and `detached(line, node)`: nodes that something else uses too, and so are unlinked, never changed.
    """
    db.make("edited_nodes", f"from nodes semi join {edits} using (kind, entity)")
    db.make(
        "around",
        """
        select s, p, o from triples where s in (select node from edited_nodes)
        union
        select s, p, o from triples where o in (select node from edited_nodes)""",
    )
    # Pairs each node with itself and with every node `above` it, short of the entity.
    db.make(
        "lineage",
        """
        with recursive up(kind, entity, node, above, parent, depth) as (
            select kind, entity, node, node, parent, depth from edited_nodes where depth > 0
            union
            select up.kind, up.entity, up.node, n.node, n.parent, n.depth
            from up join edited_nodes n
                on n.kind = up.kind and n.entity = up.entity and n.node = up.parent and n.depth > 0)
        from up""",
    )
    db.make(
        "old_facts",
        f"""
        select line, f.* from {edits} e join facts f using (kind, entity, field) join shape_fields using (kind, field)
        where not abroad and (list_contains(old, value) or (value is null and not many))""",
    )
    _find_shared_nodes(db, edits)
    _find_replaced_cards(db, edits)
    _retract_values(db)
    _retract_shortcuts(db, edits)
    _retract_emptied_nodes(db)


def _find_shared_nodes(db: Tables, edits: str) -> None:
    db.make(
        "detached",
        f"""
        with shared as (
            select o as node from around where p in (select predicate from shape_nodes) group by o having count(*) > 1),
        touched as (
            select line, kind, entity, above as node from old_facts join lineage using (kind, entity, node)
            union
            select line, kind, entity, node
            from {edits} join field_paths using (kind, field) join edited_nodes using (kind, entity, slot)
            where new is not null and not per_value)
        from touched semi join shared using (node)""",
    )
    db.make(
        "left_behind",
        """
        select distinct l.kind, l.entity, l.node from lineage l
        join detached d on d.kind = l.kind and d.entity = l.entity and d.node = l.above""",
    )


def _find_replaced_cards(db: Tables, edits: str) -> None:
    """Makes `replaced_cards`. Left beside the profile that takes its place, a card would be listed as a work."""
    db.make(
        "replaced_cards",
        f"""
        with cards as (
            select distinct kind, grp, x.slot from shape_fields join field_paths x using (kind, field)
            where stands_in and parent_slot = '')
        select line, kind, entity, node
        from {edits} join (select kind, field, grp from shape_fields where type = 'reference') using (kind, field)
        join cards using (kind, grp) join edited_nodes using (kind, entity, slot)
        where new is not null and old = []""",
    )


def _retract_values(db: Tables) -> None:
    db.make(
        "retracted",
        f"""
        with old as materialized (
            from (from old_facts anti join left_behind using (kind, entity, node))
            join shape_links using (kind, field)),
        unlinked as (
            from (from detached union from replaced_cards)
            join edited_nodes using (kind, entity, node) join shape_nodes using (kind, slot)
            where (kind, entity, parent) not in (select (kind, entity, node) from left_behind))
        select * from (
            select line, node as s, predicate as p, term as o from old
            union select line, term, inverse, node from old
            union select line, entity, '{TYPE}', base from old join shape_kinds using (kind) where field = '{EXISTS}'
            union select line, s, p, o from old join around on s = node and p = '{PRECISION}' where type = 'date'
            union select line, parent, predicate, node from unlinked
            union select line, node, inverse, parent from unlinked
        ) semi join around using (s, p, o)""",
    )
    # A value that is a node of its own, such as an ORCID iD, loses its type when nothing else is said of it.
    if db.has("from old_facts join shape_fields using (kind, field) where object_class is not null"):
        db.run(f"""
            insert into retracted
            with objects as (from old_facts join shape_fields using (kind, field) where object_class is not null),
            said as (
                from triples where s in (select term from objects) or o in (select term from objects))
            select distinct line, s, p, o from objects join said on s = term and p = '{TYPE}' and o = object_class
            where not exists (
                from (from said anti join retracted using (s, p, o)) other
                where term in (other.s, other.o) and other.p <> '{TYPE}')""")


def shortcuts_of(values: str) -> str:
    """A query for the shortcuts (kind, entity, s, p, o) that rows of (kind, entity, field, value) imply."""
    return f"""
        select distinct a.kind, a.entity, x.start, x.finish, unnest([a.value, b.value]) as s,
            unnest([predicate, inverse]) as p, unnest([b.value, a.value]) as o
        from shape_shortcuts x
        join {values} a on a.kind = x.kind and a.field = x.start
        join {values} b on b.kind = x.kind and b.field = x.finish and b.entity = a.entity"""


def _retract_shortcuts(db: Tables, edits: str) -> None:
    """A shortcut goes with either of its ends, unless another entity still implies it."""
    concerned = db.has(f"from {edits} semi join shape_shortcuts using (kind)")
    db.make(
        "shortcut_ends",
        f"""
        select kind, entity, field, value from all_facts
        semi join (select kind, unnest([start, finish]) as field from shape_shortcuts) using (kind, field)
        where {concerned}
        union all
        select kind, entity, slot, node from all_nodes
        semi join (select kind, start as slot from shape_shortcuts) using (kind, slot)
        where {concerned}""",
    )
    db.make(
        "ends_going",
        f"""
        select line, kind, entity, field, value from old_facts
        union all
        select line, kind, entity, slot, node from old_facts f join shape_fields using (kind, field)
        where (kind, slot) in (select (kind, start) from shape_shortcuts)
            and not exists (from facts k anti join old_facts using (kind, entity, field, term) where k.node = f.node)
            and not exists (
                from {edits} e join shape_fields g using (kind, field)
                where e.entity = f.entity and g.slot = shape_fields.slot and new is not null)""",
    )
    db.run(f"""
        insert into retracted
        with staying as (from shortcut_ends anti join ends_going using (kind, entity, field, value))
        select distinct line, s, p, o
        from ({shortcuts_of("shortcut_ends")}) x
        join ends_going e on e.kind = x.kind and e.entity = x.entity and e.field in (start, finish)
            and e.value in (s, o)
        anti join ({shortcuts_of("staying")}) using (s, p, o)
        semi join triples using (s, p, o)""")


def _retract_emptied_nodes(db: Tables) -> None:
    """Deepest first, a node that is left with only its types and the links to its owner loses those too."""
    db.make(
        "emptying",
        f"""
        select * from (
            select line, kind, entity, above as node from old_facts join lineage using (kind, entity, node)
            union
            select line, kind, entity, n.node from old_facts join edited_nodes n using (kind, entity)
            where field = '{EXISTS}' and depth > 0
                and n.node not in (select above from old_facts join lineage using (node))
            union
            select line, kind, entity, above from detached join lineage using (kind, entity, node)
            union
            from replaced_cards
        ) anti join left_behind using (kind, entity, node)""",
    )
    for depth in db.column("select distinct depth from emptying join edited_nodes using (node) order by depth desc"):
        db.run(f"""
            insert into retracted
            with candidates as (from edited_nodes semi join emptying using (kind, entity, node) where depth = {depth}),
            remaining as materialized (
                select * from (
                    select node, s, p, o,
                        p = '{TYPE}' or o = parent
                            or (p = '{LABEL}' and node in (select node from replaced_cards)) as frame
                    from candidates join around on s = node
                    union
                    select node, s, p, o, s = parent from candidates join around on o = node
                ) anti join retracted using (s, p, o))
            select distinct line, s, p, o from remaining join emptying using (node)
            where node not in (select node from remaining where not frame)""")
