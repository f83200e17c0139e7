"""Chooses the nodes that new values hang in. Most are new, and have the name that the macro `home_name` gives."""

from ingest.rdf.neighbourhood import fetch
from ingest.tables import Tables

# The nodes of each new value, from its own up to the last one below the entity.
ON_PATH = """
    select line, kind, entity, field, x.slot, depth, if(per_value, tag, '') as tag,
        parent_slot, if(parent_per_value, v.tag, '') as parent_tag
    from new_values v join field_paths x using (kind, field)"""


def find_homes(db: Tables) -> None:
    """Makes `homes(kind, slot, name, node)`, where a name of ours gives way to another node, and the view `placed`.

    A value goes to the node that held the old value, else to another in its slot, else to a new one.
    """
    db.make(
        "homes",
        """
        select kind, entity, slot, own_node(entity, slot) as name, node, false as fresh
        from edited_nodes anti join left_behind using (kind, entity, node)
        where depth > 0 and not starts_with(node, '_:')
        qualify row_number() over (
            partition by kind, entity, slot
            order by node in (select above from old_facts join lineage using (node)) desc, node) = 1""",
    )
    _avoid_names_in_use(db)
    db.run("""
        create or replace view placed as
        select v.* exclude (name), coalesce(node, name) as node
        from (select *, home_name(entity, slot, tag) as name from new_values) v
        left join homes using (kind, slot, name)""")


def _avoid_names_in_use(db: Tables) -> None:
    """What a deletion in VIVO left behind may still use a name."""
    unused = f"""
        from (select kind, entity, slot, home_name(entity, slot, tag) as name from ({ON_PATH}))
        anti join homes using (kind, slot, name)"""
    fetch(db, f"select name from ({unused})")
    if not db.has("from triples"):
        return
    db.run(f"insert into homes select distinct *, name, true from ({unused}) where name in (select s from triples)")
    while db.value("update homes set node = node || 'x' where fresh and node in (select s from triples)"):
        fetch(db, "select node from homes where fresh")


def find_frames(db: Tables) -> None:
    """Makes `new_frames`, the nodes that each line makes, and `old_frames`, those above them that are there already."""
    db.make(
        "deepest_homes",
        """
        select kind, entity, field, max(depth) as reached, arg_max(node, depth) as node
        from homes join field_paths x using (kind, slot) join shape_fields using (kind, field)
        where not fresh and not (per_value and many) group by all""",
    )
    db.make(
        "new_frames",
        f"""
        with needed as (
            select distinct line, kind, entity, slot, tag, parent_slot, parent_tag
            from ({ON_PATH}) left join deepest_homes using (kind, entity, field) where depth > coalesce(reached, 0)),
        named as (
            select line, kind, slot, parent_slot, home_name(entity, slot, tag) as own,
                home_name(entity, parent_slot, parent_tag) as above
            from needed)
        select line, n.kind, n.slot, coalesce(h.node, own) as node, coalesce(up.node, above) as parent
        from named n
        left join homes h on h.kind = n.kind and h.slot = n.slot and h.name = own
        left join homes up on up.kind = n.kind and up.slot = parent_slot and up.name = above""",
    )
    db.make(
        "old_frames",
        """
        select distinct line, above as node, parent,
            if(starts_with(above, own_node(entity, slot)), hidden_by, null) as hidden_by
        from new_values join deepest_homes using (kind, entity, field) join lineage using (kind, entity, node)
        left join (select kind, slot, hidden_by from shape_nodes) using (kind, slot)""",
    )
