-- The parts of production that each proposal counts on, for `apply` to read back before it writes. Each covers a node's
-- values for one predicate or, where `p` is empty, every triple that touches the node.
-- reads: edits, proposal_triples, entities_at_hand, nodes_at_hand, shape_kinds, shape_fields, shape_links, field_paths
-- only if: edits
-- columns: proposal bigint, node varchar, p varchar
with existing as materialized (
    select proposal, kind, entity, field from edits semi join shape_fields using (kind, field)
    where entity in (select entity from entities_at_hand)),
links_to_value as (
    select kind, field, node_name, predicate from shape_links
    where predicate is not null and not (many and node_name = '')
    union all
    select kind, field, parent_node_name, predicate from field_paths)
from (
    select proposal, node, predicate as p
    from existing join links_to_value using (kind, field) join nodes_at_hand using (kind, entity, node_name)
    union select proposal, entity, 'rdf:type' from existing
    union select proposal, new, 'rdf:type' from edits where new in (select entity from entities_at_hand)
    union select proposal, new, inverse from edits join shape_kinds using (kind) join shape_fields using (kind, field)
        where field = part_of and new in (select entity from entities_at_hand)
    union select proposal, s, '' from proposal_triples
        where p = 'rdf:type' and not adds and (
            s not in (select entity from entities_at_hand) or proposal in (select proposal from edits
                where field = 'exists')))
where not starts_with(node, '_:')
