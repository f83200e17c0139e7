-- The records that say nothing because of a suppression.
-- reads: suppressed_records, suppressed_keys, suppressed_pointers, records_to_resolve, pointers, earlier_links,
--     anchored, shape_fields
-- only if: suppressions
-- columns: record bigint
from suppressed_records
union
-- One that cannot do without the person, such as a position, is theirs, unless it is someone else's too.
select record from suppressed_pointers join records_to_resolve using (record) join shape_fields using (kind, field)
where required and record not in (
    select record from pointers anti join suppressed_pointers using (record, field, n) where kind = 'people')
union
-- The key of an entry in a person's own record, as at ORCID, begins with theirs. A work that VIVO has stays.
select record from records_to_resolve
where not fill_only and contains(key, '/')
    and (source, split_part(key, '/', 1)) in (select (source, key) from suppressed_keys where kind = 'people')
    and record not in (select record from earlier_links semi join anchored using (entity))
