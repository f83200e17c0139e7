-- The entities that no source speaks of any more. No source ever listed one that was `only_mentioned`, such as a
-- journal, so none has dropped its details.
-- reads: outcomes, earlier_links
-- only if: outcomes
-- columns: kind varchar, entity varchar, root varchar, ours boolean, only_mentioned boolean
select kind, entity, root, outcome = 'remove' as ours,
    entity not in (select entity from earlier_links where not fill_only) as only_mentioned
from outcomes where field = 'exists' and w is null
