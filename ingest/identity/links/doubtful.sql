-- The unresolved references that may stand for a value that we have, which therefore stays.
-- In a list, a key that was unknown from the start stands for nothing, and must not keep the others from changing.
-- The keys of a held source may no longer mean what they did, so all of them are in doubt.
-- reads: unresolved, records, earlier_links, match_candidates, last_doubtful, last_records, last_cells, held_sources,
--     shape_fields
-- only if: unresolved
-- columns: record bigint, field varchar, target bigint
select distinct record, field, target from unresolved
where (record, field) in (
        select (record, field) from unresolved join records using (record) join shape_fields f using (field)
        where f.kind = records.kind and not many)
    or target in (select record from earlier_links union all select record from match_candidates)
    or (record, field, target) in (select (record, field, target) from last_doubtful)
    or (record in (select record from last_records) and (record, field, key) not in (
        select (record, field, value) from last_cells semi join unresolved using (record) where value is not null))
    or record in (select record from records semi join held_sources using (source))
