-- The nodes for list items, such as authorships: those `present` in production, and those that the ledger remembers.
-- reads: mirrored_facts, ledger, shape_kinds
-- per: root
with seen as (
    select kind, entity, field, value, true as present from mirrored_facts
    union all
    select kind, entity, field, value, false from ledger)
from (
    select kind, entity as part, present,
        min(value) filter (field = part_of) as root,
        min(value) filter (field = agent_field) as agent,
        min(value) filter (field = 'family_name') as family,
        nullif(concat_ws(' ',
            min(value) filter (field = 'given_name'), min(value) filter (field = 'middle_name')), '') as given,
        try_cast(min(value) filter (field = 'rank') as integer) as rank
    from seen join (from shape_kinds where part_of is not null) using (kind) group by kind, entity, present)
where root is not null
