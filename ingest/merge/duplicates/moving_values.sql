-- The values that a merge removes, copies or points elsewhere. Where both have one in a one-value field, the survivor's
-- stays.
-- reads: merges, doubled_parts, facts_at_hand, shape_fields
-- only if: merges
-- columns: proposal bigint, kind varchar, entity varchar, root varchar, field varchar, old varchar[], new varchar
with own as (
    from merges join facts_at_hand f on entity = lose and f.kind = merges.kind
    where value is not null and not other_language),
kept as (
    select keep, field, value from merges join facts_at_hand on entity = keep
    where value is not null and not other_language),
copied as (
    select proposal, f.kind, keep, if(type = 'exact', bare(value), value) as value,
        if(many or (keep, field) not in (select (keep, field) from kept), field, also_in) as field
    from own join shape_fields f using (kind, field)
    where field <> 'exists' and value <> keep
        and (field_group <> 'name' or (keep, 'family_name') not in (select (keep, field) from kept))
        and not exists (
            from kept k
            where k.keep = own.keep and k.field in (f.field, also_in)
                and normal(type, k.value) = normal(type, own.value)))
select proposal, kind, lose as entity, lose as root, field, list(distinct value) as old, null::varchar as new
from own group by all
union all
select proposal, kind, keep, keep, field, [], min(value) from copied join shape_fields using (kind, field)
group by proposal, kind, keep, field, item_of(many, type, value)
union all
select proposal, f.kind, entity, root, field, list(distinct value), null from doubled_parts
join facts_at_hand f using (entity)
where value is not null group by all
union all
select distinct proposal, f.kind, entity, entity, field, [lose], if(entity <> keep, keep, null)
from merges join facts_at_hand f on value = lose and entity <> lose anti join doubled_parts using (entity)
