-- What each proposal cannot be applied without. Nothing may point at an entity before it is made, or after it is
-- removed.
-- reads: planned_edits, detached, undo_needs, shape_fields
-- only if: edits
-- columns: proposal bigint, needed bigint
with births as (select distinct entity, proposal from planned_edits where scope = 'new'),
deaths as (select distinct entity, proposal from planned_edits where scope = 'remove'),
pointing as (from planned_edits join shape_fields using (kind, field) where type = 'reference')
from (
    select e.proposal, b.proposal as needed from planned_edits e join births b using (entity)
    union select e.proposal, b.proposal from pointing e join births b on b.entity = e.new
    union select d.proposal, e.proposal from planned_edits e join deaths d using (entity) where not asks
    union select d.proposal, e.proposal from (select proposal, unnest(old) as entity from pointing) e
    join deaths d using (entity)
    union select e.proposal, d.proposal from planned_edits e join deaths d on d.entity = e.root where e.scope = 'remove'
    -- Proposals that move values off one shared node work only together.
    union select a.proposal, b.proposal from detached a join detached b using (kind, entity, node))
where proposal <> needed
union all
from undo_needs
