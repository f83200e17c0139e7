-- The name cards whose place a profile takes. Left beside it, a card would be listed as a work.
-- reads: writable_edits, edited_nodes, shape_fields, field_paths
with cards as (
    select distinct kind, field_group, x.node_name from shape_fields join field_paths x using (kind, field)
    where stands_in and parent_node_name = '')
select proposal, kind, entity, node
from writable_edits join (select kind, field, field_group from shape_fields
    where type = 'reference') using (kind, field)
join cards using (kind, field_group) join edited_nodes using (kind, entity, node_name)
where new is not null and old = []
