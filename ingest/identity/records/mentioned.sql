-- What records say of the entities that they give by name, such as journals. People in lists are bylines instead.
-- reads: records, cells, key_pointers, shape_pointers
with said as materialized (
    select c.record, c.field, c.n, target_kind as kind, detail, value, part, mention_type
    from cells c join records r using (record) join shape_pointers using (kind, field)
    anti join key_pointers using (record, field, n)
    anti join (from cells where detail = 'type' and value is null) using (record, field, n)
    where detail not in ('', 'id') and value is not null and not (part is not null and target_kind = 'people')),
chapters as (
    select record, 'bibo:Book' as container from cells
    where field = 'type' and value in ('bibo:Chapter', 'bibo:BookSection'))
select * exclude (part, mention_type) from said
union all
-- Where no type is given, the field's own is taken. `max` lets University win over School.
select record, field, n, kind, 'type', max(case
    when mention_type = 'vivo:School' and regexp_matches(value, '(?i)uni[vw]er[sz]') then 'vivo:University'
    else coalesce(mention_type, container) end)
from said left join chapters using (record)
where part is null and (mention_type is not null or (field = 'venue' and container is not null))
    and (record, field, n) not in (select (record, field, n) from said where detail = 'type')
group by all
