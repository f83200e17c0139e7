-- For each field, the deepest of its nodes that production has already.
-- reads: target_nodes, field_paths, shape_fields
-- only if: target_nodes
-- columns: kind varchar, entity varchar, field varchar, reached integer, node varchar
select kind, entity, field, max(depth) as reached, arg_max(node, depth) as node
from target_nodes join field_paths using (kind, node_name) join shape_fields using (kind, field)
where not fresh and not (per_value and many) group by all
