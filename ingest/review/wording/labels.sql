-- What each of them is called. One without a name of its own goes by the fields that its shape says describe it: a part
-- by who plays it, and a position by "person: title, unit".
-- reads: spoken_of, all_facts, wanted, ledger_at_hand, edits, names, suppressed, shape_kinds, shape_fields, term_names
with known as (
    -- The lowest `trust` counts. Any new value of an ordinary edit is among the wanted ones.
    select kind, entity, field, value, if(other_language, 4, 0) as trust from all_facts
    union all select kind, entity, field, value, 1 from wanted
    union all select kind, entity, field, value, 2 from ledger_at_hand
    union all select kind, entity, field, coalesce(new, old[1]), 3 from edits
        where undoes or new is null or scope in ('merge', 'suppress')
    union all select 'people', entity, 'label', concat_ws(', ', family_name, given_name), 5
        from names semi join suppressed using (entity)),
telling as (
    select kind, field, describes, has_card, field = 'name' or (field = caption_field and field <> 'title') as is_name
    from shape_fields join shape_kinds using (kind)
    where describes is not null or is_name or field in ('label', 'title', 'family_name', 'given_name', 'rank')),
best as (
    select kind, entity, field, describes, has_card, is_name, min(trust || value)[2:] as value
    from known semi join spoken_of using (entity) join telling using (kind, field) where value is not null
    group by all),
described as materialized (
    select entity as iri, min(kind) as kind,
        min(value) filter (field = 'label') as label,
        min(value) filter (is_name) as name,
        min(value) filter (field = 'title') as title,
        try_cast(min(value) filter (field = 'rank') as integer) as rank,
        nullif(concat_ws(', ',
            min(value) filter (field = 'family_name'), min(value) filter (field = 'given_name')), '') as card,
        min(value) filter (describes = 1) as first,
        min(value) filter (describes = 2) as second,
        bool_or(has_card) as has_card
    from best group by entity),
plain as not materialized (select iri, coalesce(label, name, card, title) as label from described)
select d.iri, rank,
    case
        when part_of is not null then coalesce(one.label || if(has_card, ' [profile]', ''), card)
        when first is not null then concat_ws(': ', one.label,
            nullif(concat_ws(', ', coalesce(title, name), other.label), ''))
        else coalesce(d.label, name, card, title)
    end as label
from described d join shape_kinds using (kind)
left join plain one on one.iri = first
left join plain other on other.iri = second
union all
select term, null, name from term_names
