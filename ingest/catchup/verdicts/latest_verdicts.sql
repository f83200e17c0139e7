-- The latest verdict on each proposal. One that `lapses` is forgotten when its proposal goes.
-- reads: new_verdicts, last_decided, last_proposals
-- only if: new_verdicts
-- else: last_decided
with latest as (
    from (select id, unnest(proposals::json::bigint[]) as proposal, verdict, who, "at" from new_verdicts)
    qualify id = max(id) over (partition by proposal))
select proposal, verdict, who, "at", entity, root, scope, (removes or asks) and not undoes as lapses
from latest left join last_proposals using (proposal)
union all
from last_decided anti join latest using (proposal)
