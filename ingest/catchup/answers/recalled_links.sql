-- Last night's links. Records follow a merged entity to its survivor, and back if the merge has been undone.
-- reads: last_links, link_moves, redirects, entities
-- only if: link_moves
-- else: last_links
select l.* replace (coalesce(former, target, entity) as entity)
from last_links l
left join redirects using (entity)
left join (
    select record, min(former) as former from link_moves where former in (select entity from entities) group by record
) using (record)
