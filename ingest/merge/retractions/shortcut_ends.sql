-- The ends of all shortcuts in production. A node goes by its name in place of a field.
-- reads: all_facts, all_nodes, shape_shortcuts
select kind, entity, field, value from all_facts
semi join (select kind, unnest([start, finish]) as field from shape_shortcuts) using (kind, field)
union all
select kind, entity, node_name, node from all_nodes
semi join (select kind, start as node_name from shape_shortcuts) using (kind, node_name)
