-- The names that people have had. A merged person's pass to the survivor, and a split clears them.
-- reads: last_names, redirects, link_moves, stored_answers
-- only if: stored_answers, link_moves
-- else: last_names
with moved as (
    select n.* replace (if(exists (from link_moves), coalesce(target, entity), entity) as entity)
    from last_names n left join redirects using (entity))
from moved where entity not in (select target from stored_answers where type = 'split' and recent and not retired)
