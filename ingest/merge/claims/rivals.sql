-- Each source's account of a field on which sources differ and for which the site has made a choice, in `turn`.
-- To ask, the value that VIVO does not have comes first, since only that can be put as a question.
-- reads: claims, choices, root_links, cells_to_resolve, mirrored_facts, shape_fields, ancestry
-- per: root
-- only if: choices
-- columns: kind varchar, entity varchar, field varchar, source varchar, way varchar, said varchar[], turn bigint,
--     best varchar[]
with accounts as (
    select kind, entity, field, source, way, type, min(value) as value, min(precedence) as precedence,
        list_position(sources, source) as trust,
        -- An amount's normal form lacks its currency.
        list_sort(list(distinct if(type = 'amount', value, normal(type, value)))) as said
    from claims join choices using (kind, field) join shape_fields using (kind, field)
    where not fill_only and source is not null group by all),
recency as (
    select root as entity, source, field[9:] as field, max(value::bigint) as changed
    from cells_to_resolve join root_links using (record) where starts_with(field, 'changed:') group by all),
disputed as (
    select kind, entity, field from accounts a join accounts b using (kind, entity, field)
    where a.said <> b.said and (len(a.said) + len(b.said) > 2 or not agree(a.type, a.value, b.value))),
ranked as (
    select a.*, if(way = 'recent', changed, 0) as changed,
        way = 'ask' and exists (
            from mirrored_facts f where f.entity = a.entity and f.field = a.field and agree(a.type, f.value, a.value)
        ) as shown
    from accounts a semi join disputed using (kind, entity, field) left join recency using (entity, source, field))
select kind, entity, field, source, way, said, row_number() over rivalry as turn, first(said) over rivalry as best
from ranked
window rivalry as (
    partition by kind, entity, field order by shown, changed desc nulls last, trust nulls last, precedence, source)
