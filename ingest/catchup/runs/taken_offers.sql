-- The offers that production shows. They count as written by us. Of several for one value, the latest counts.
-- reads: judged_offers
-- only if: judged_offers
-- else: judged_offers
with taken as not materialized (from judged_offers where done)
from taken where age is null
union all
from (from taken where age is not null) anti join (from taken where age is null) using (kind, entity, field, new)
qualify row_number() over (partition by kind, entity, field, new order by age) = 1
