-- The nodes that may be left with nothing.
-- reads: old_facts, lineage, edited_nodes, detached, replaced_cards, left_behind
from (
    select proposal, kind, entity, above as node from old_facts join lineage using (kind, entity, node)
    union
    select proposal, kind, entity, n.node from old_facts join edited_nodes n using (kind, entity)
    where field = 'exists' and depth > 0 and n.node not in (select above from old_facts join lineage using (node))
    union
    select proposal, kind, entity, above from detached join lineage using (kind, entity, node)
    union
    from replaced_cards)
anti join left_behind using (kind, entity, node)
