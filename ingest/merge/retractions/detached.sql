-- The edited nodes that something else uses too. They are unlinked, and never changed.
-- reads: around, old_facts, lineage, writable_edits, edited_nodes, field_paths, shape_nodes
-- only if: edited_nodes
-- columns: proposal bigint, kind varchar, entity varchar, node varchar
with shared as (select o as node from around where p in (select predicate from shape_nodes) group by o
    having count(*) > 1),
touched as (
    select proposal, kind, entity, above as node from old_facts join lineage using (kind, entity, node)
    union
    select proposal, kind, entity, node
    from writable_edits join field_paths using (kind, field) join edited_nodes using (kind, entity, node_name)
    where new is not null and not per_value)
from touched semi join shared using (node)
