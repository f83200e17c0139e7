-- The ids that a harvest could not fetch. A source that did not get as far as fetching repeats last night's.
-- reads: dropped_ids, unfetched_harvests, last_findings
-- only if: dropped_ids, unfetched_harvests
-- columns: source varchar, field varchar, place varchar, value varchar, problem varchar, level varchar, fix varchar
select *, 'refused' as level, 'Correct the id, unless this service is not meant to have it.' as fix
from (
    from dropped_ids
    union all
    select h.source, field, place, value, problem
    from last_findings f join unfetched_harvests h on f.source in (h.source, h.former_name)
    where field in ('ids', 'ids_from') and key is null)
