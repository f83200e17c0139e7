-- The keys that are not as they were: changed, new, without a link, in doubt, or no longer `listed`.
-- reads: delivered_records, recalled_records, recalled_links, last_former_marks, held_sources
-- only if: last_records, recalled_links
-- columns: record bigint, source varchar, kind varchar, key varchar, listed boolean
-- version: content
select record, source, kind, key, true as listed from delivered_records
where seen is null and (
    (record, fingerprint) not in (select (record, fingerprint) from recalled_records where seen is null)
    or record in (select record from last_former_marks)
    or record not in (select record from recalled_links))
union all
select record, source, kind, key, false from recalled_records
where record not in (select record from delivered_records where seen is null)
    and record not in (select record from last_former_marks) and source not in (from held_sources)
