-- The verdicts that tonight starts from. An approval is used up once its proposal is applied. A rejected value is open
-- again once another has been applied to its one-value field. What was undone counts as rejected, so that it stays
-- away.
-- reads: latest_verdicts, spent, last_edits, last_proposals, shape_fields
-- only if: spent
-- else: latest_verdicts
with overwritten as (
    select entity, scope from last_edits join shape_fields using (kind, field)
    where proposal in (select proposal from spent where not undoes) and not many and scope = field_group)
from latest_verdicts v anti join spent using (proposal)
where verdict <> 'rejected' or not exists (from overwritten o where o.entity = v.entity and o.scope = v.scope)
union all by name
select distinct unnest([proposal, spent.plain]) as proposal, 'rejected' as verdict, 'undo' as who, entity, root,
    unnest([null, scope]) as scope, unnest([false, removes]) as lapses
from spent left join last_proposals using (proposal)
where spent.undoes
