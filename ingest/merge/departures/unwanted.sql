-- The entities that no source speaks of any more. No source ever listed one that was `only_mentioned`, such as a
-- journal, so none has dropped its details.
-- reads: outcomes, earlier_links, followed_answers
-- only if: outcomes
-- columns: kind varchar, entity varchar, root varchar, ours boolean, only_mentioned boolean
with listing as (from earlier_links where not fill_only),
listed as (
    select entity from listing
    -- After a split, the record's link leads elsewhere.
    union all select target from followed_answers join listing on subject = record::varchar where type = 'split')
select kind, entity, root, outcome = 'remove' as ours, entity not in (from listed) as only_mentioned
from outcomes where field = 'exists' and w is null
