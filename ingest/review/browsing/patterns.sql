-- Groups like proposals under a pattern, so that a curator can decide them together.
-- An update's pattern is its exact old and new value if another proposal shares them, and otherwise what it does to
-- which field. Any other proposal's pattern is the kind, type and sources of its change.

create table classified_proposals as
with described as (
    select proposal, change, changes.kind, type, before, after,
        if(type = 'update', source, array_to_string(sources, ', ')) as source,
        if(type = 'update', if(entity = root, field, proposals.kind), null) as field,
        case
            when type <> 'update' then null
            when before is null then 'added'
            when after is null then 'removed'
            else 'changed'
        end as action,
        type = 'update'
            and count(*) over (partition by changes.kind, type, source, field, before, after) > 1 as is_shared
    from proposals
    join changes using (change)
    where not asks
)
select proposal, change, kind, type, source, field, action,
    if(is_shared, before, null) as old_value,
    if(is_shared, after, null) as new_value,
    digest(to_json([kind, type, source, field, action, old_value, new_value])::varchar) as pattern
from described;

create table patterns as
select distinct pattern, kind, type, source, field, action, old_value, new_value from classified_proposals;

create table proposal_patterns as
select proposal, place, pattern from classified_proposals join queue using (change) order by place;

-- It has a wide row for every proposal, and a session keeps its tables all day.
drop table classified_proposals;
