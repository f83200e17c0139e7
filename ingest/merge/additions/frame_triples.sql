-- The types and links of the existing nodes above each new value. Its proposal lists them too, so that they stay even
-- if another proposal would retract them.
-- reads: new_values, deepest_targets, lineage, around, shape_nodes
-- only if: deepest_targets
-- columns: proposal bigint, s varchar, p varchar, o varchar
with frames as (
    select distinct proposal, above as node, parent,
        if(starts_with(above, own_node(entity, node_name)), hidden_by, null) as hidden_by
    from new_values join deepest_targets using (kind, entity, field) join lineage using (kind, entity, node)
    left join (select kind, node_name, hidden_by from shape_nodes) using (kind, node_name))
select proposal, s, p, o from frames join around on s = node
where (p = 'rdf:type' and o is distinct from hidden_by) or o = parent
union all
select proposal, s, p, o from frames join around on s = parent and o = node
