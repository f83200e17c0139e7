"""Chooses the nodes that new values hang in. Most are new, and have the name that the macro `target_name` gives."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables


@step(
    reads="edited_nodes left_behind old_facts lineage value_paths triples_at_hand all_triples",
    makes={
        "target_nodes": "kind varchar, entity varchar, node_name varchar, name varchar, node varchar, fresh boolean"
    },
    only_if="triples_at_hand",
)
def find_target_nodes(db: Tables) -> None:
    """Lists the names of ours that give way to another `node`.

    A value goes to the node that held the old value, else to another in the same place of the shape. If the remains of
    a deletion in VIVO still use its name, a new node gets a `fresh` one.
    """
    db.make(
        "target_nodes",
        """
        select kind, entity, node_name, own_node(entity, node_name) as name, node, false as fresh
        from edited_nodes anti join left_behind using (kind, entity, node)
        where depth > 0 and not starts_with(node, '_:')
        qualify row_number() over (
            partition by kind, entity, node_name
            order by node in (select above from old_facts join lineage using (node)) desc, node) = 1""",
    )
    clashes = db.value("""
        insert into target_nodes
        select distinct *, name, true
        from (select kind, entity, node_name, target_name(entity, node_name, tag) as name from value_paths)
        anti join target_nodes using (kind, node_name, name)
        where name in (select s from triples_at_hand)""")
    while clashes:
        clashes = db.value(
            "update target_nodes set node = node || 'x' where fresh and node in (select s from all_triples)"
        )
