-- For each ordinary proposal: what `went`, what `came`, and the `name` of its field.
-- reads: edits, labels, repairs, shape_fields
-- per: root
with ordinary as not materialized (
    from edits where scope not in ('suppress', 'merge') and (scope not in ('new', 'remove') or field = 'type')),
olds as (
    select proposal, kind, entity, field, string_agg(shown(type, value, label), '; ' order by value) as went
    from (select proposal, kind, entity, field, unnest(old) as value from ordinary)
    join shape_fields using (kind, field)
    left join labels on iri = value and form = 'iri'
    group by all),
pieces as (
    select proposal, root, scope, e.field, type, turn,
        if(has_card, ' [profile]', '') as mark,
        -- Only their IRIs tell namesakes apart.
        type = 'reference' and olds.went = label as alike,
        olds.went || mark || if(alike, ' <' || old[1] || '>', '') as went,
        shown(type, new, label) || mark || case
            when alike then ' <' || new || '>'
            when (entity, e.field) in (select (entity, field) from repairs) then ' [repaired]'
            when type = 'formatted' and olds.went = shown(type, new, label) then ' [formatted anew]'
            else '' end as came
    from ordinary e
    join shape_fields using (kind, field)
    left join olds using (proposal, kind, entity, field)
    left join labels on iri = new and form = 'iri')
select proposal, min(turn) as turn,
    coalesce(min(went) filter (field = 'label'), string_agg(went, ', ' order by field <> 'family_name', turn)) as went,
    coalesce(min(came) filter (field = 'label'), string_agg(came, ', ' order by field <> 'family_name', turn)) as came,
    if(count(*) = 1 and scope = 'name' and min(type) not in ('label', 'reference'), min(field), scope) as name
from pieces
group by proposal, scope
