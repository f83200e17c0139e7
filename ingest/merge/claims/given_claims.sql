-- What tonight's records say of each entity and of the parts in their lists. A filled value gives way to any other.
-- reads: root_links, root_references, cells_to_resolve, unknown_fields, credits, root_gone, shape_kinds, shape_fields
-- per: root
with said as (
    select record, field, value from cells_to_resolve where detail = '' and value is not null
    union all select record, field, entity from root_references where not is_suppressed
    union all select record, 'exists', 'yes' from root_links),
of_records as (
    select kind, root as entity, root, if(is_filled, field[8:], field) as field, value, source, precedence,
        fill_only or is_filled as fill_only, key
    from (select *, starts_with(field, 'filled:') as is_filled from said)
    join (from root_links where active) using (record)
    anti join (from unknown_fields where withheld) using (record, field)
    where value <> root),
of_parts as (
    select kind, part, root, source, precedence,
        unnest(['exists', part_of, agent_field, 'family_name', 'given_name', 'suffix', 'rank', 'type']) as field,
        unnest([
            'yes', root, agent, if(agent is null, family, null), if(agent is null, given, null),
            if(agent is null, suffix, null), rank::varchar, mention_type]) as value
    from credits join shape_kinds using (kind)
    union all
    select kind, part, root, source, precedence, detail, value from credits
    join cells_to_resolve using (record, field, n)
    where (kind, detail) in (select (kind, field) from shape_fields where node_name = '' and field <> 'rank'))
from (
    from of_records
    union all
    select kind, part, root, field, value, source, precedence, false, '' from of_parts
    where value is not null and part not in (select entity from root_gone))
semi join shape_fields using (kind, field)
