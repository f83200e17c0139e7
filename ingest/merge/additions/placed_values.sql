-- Each new value with its node.
-- reads: new_values, target_nodes
-- make: view
select v.* exclude (name), coalesce(node, name) as node
from (select *, target_name(entity, node_name, tag) as name from new_values) v
left join target_nodes using (kind, node_name, name)
