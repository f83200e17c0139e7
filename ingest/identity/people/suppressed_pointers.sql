-- The references to suppressed people.
-- reads: suppressed, suppressed_keys, suppressed_records, pointers, unchecked_links, earlier_links, reused_keys,
--     source_origins
-- only if: suppressions
-- columns: record bigint, field varchar, n integer, entity varchar
with targets as (select record_id(source, kind, key) as target from suppressed_keys union from suppressed_records),
known as (
    select record, entity, record in (select record from reused_keys) as waiting from unchecked_links
    union all
    select record, entity, waiting from earlier_links anti join unchecked_links using (record))
select p.record, field, n, coalesce(entity, p.key) as entity
from pointers p left join known on known.record = target
where p.kind = 'people' and (target in (from targets) or p.key in (select entity from suppressed))
    and (not coalesce(waiting, false) or entity in (select entity from suppressed))
