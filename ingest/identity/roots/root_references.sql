-- The entities that each root's records refer to. A suppressed person who is given by key comes with a name, to stay
-- in a list as a card.
-- reads: links, referred, suppressed_pointers, names
-- slice: root
with all_references as (
    select record, field, n, entity, false as is_suppressed, null::varchar as family, null::varchar as given
    from referred
    union all
    select record, field, n, entity, true, min(family_name), arg_min(given_name, (family_name, given_name))
    from suppressed_pointers join names using (entity) group by all)
select l.entity as root, r.* from all_references r join links l using (record)
