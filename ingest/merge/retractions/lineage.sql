-- Each of them with itself and with every node `above` it, short of the entity.
-- reads: edited_nodes
with recursive up(kind, entity, node, above, parent, depth) as (
    select kind, entity, node, node, parent, depth from edited_nodes where depth > 0
    union
    select up.kind, up.entity, up.node, n.node, n.parent, n.depth
    from up join edited_nodes n on n.kind = up.kind and n.entity = up.entity and n.node = up.parent and n.depth > 0)
from up
