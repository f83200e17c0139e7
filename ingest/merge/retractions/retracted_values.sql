-- The triples that hold the old values, and the links to the nodes that are detached or replaced.
-- reads: old_facts, left_behind, detached, replaced_cards, edited_nodes, around, shape_links,
--     shape_nodes, shape_kinds
with old as materialized (
    from (from old_facts anti join left_behind using (kind, entity, node)) join shape_links using (kind, field)),
unlinked as (
    from (from detached union from replaced_cards)
    join edited_nodes using (kind, entity, node) join shape_nodes using (kind, node_name)
    where (kind, entity, parent) not in (select (kind, entity, node) from left_behind))
from (
    select proposal, node as s, predicate as p, term as o from old
    union select proposal, term, inverse, node from old
    union select proposal, entity, 'rdf:type', base from old join shape_kinds using (kind) where field = 'exists'
    union select proposal, s, p, o from old join around on s = node and p = 'vivo:dateTimePrecision' where type = 'date'
    union select proposal, parent, predicate, node from unlinked
    union select proposal, node, inverse, parent from unlinked)
semi join around using (s, p, o)
