-- What has to be written although no edit names it: the values that stay on a detached node, which are written again on
-- one of our own, and the base class of an entity whose type changes, so that it is never left with none.
-- reads: facts_at_hand, old_facts, lineage, detached, writable_edits, edited_nodes
-- only if: edited_nodes
-- columns: proposal bigint, root varchar, kind varchar, entity varchar, field varchar, value varchar
with roots as (select distinct on (proposal, entity) proposal, entity, root from writable_edits
    semi join detached using (proposal))
select distinct d.proposal, root, f.kind, f.entity, field, value
from (from facts_at_hand anti join old_facts using (kind, entity, field, term)) f
join lineage l using (kind, entity, node)
join detached d on d.kind = l.kind and d.entity = l.entity and d.node = l.above
join roots r on r.proposal = d.proposal and r.entity = d.entity
where value is not null and not other_language
union all
select proposal, root, kind, entity, 'exists', 'yes'
from (from writable_edits semi join edited_nodes using (entity) where field in ('type', 'exists'))
qualify not bool_or(field = 'exists') over (partition by entity)
