-- Those of them that something still names.
-- reads: unlisted_entities, referred, links, all_facts, edits, shape_fields, shape_kinds
-- only if: unlisted_entities
-- columns: as in findings
with referrers as (
    select r.entity, l.kind from (from referred semi join unlisted_entities using (entity)) r
    join links l using (record)
    union
    select value, kind
    from (from all_facts semi join unlisted_entities u on value = u.entity)
    semi join (from shape_fields where type = 'reference') using (kind, field)
    anti join (select entity, field, unnest(old) as value from edits) using (entity, field, value)
    anti join (from shape_kinds where part_of is not null) using (kind)),
called as (
    select entity, arg_min(value, (other_language, value)) as name from all_facts
    semi join unlisted_entities using (entity)
    where field in ('name', 'title') group by entity)
select 'flagged' as level, 'dropped' as rule, source, u.kind, key, name as value,
    'it is no longer listed, but stays in VIVO since ' || string_agg(distinct r.kind, ' and ' order by r.kind)
        || ' still name it' as problem
from unlisted_entities u join referrers r using (entity) left join called using (entity)
group by source, u.kind, key, name
