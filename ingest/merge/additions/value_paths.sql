-- The nodes of each new value, from its own up to the last one below the entity.
-- reads: new_values, field_paths
-- make: view
select proposal, root, kind, entity, field, x.node_name, depth, if(per_value, tag, '') as tag,
    parent_node_name, if(parent_per_value, v.tag, '') as parent_tag
from new_values v join field_paths x using (kind, field)
