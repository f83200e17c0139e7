-- The suppressed people's own records.
-- reads: suppressions, suppressed, unchecked_links, records_to_resolve, staff, reused_keys
-- only if: suppressions
-- columns: record bigint
select record from unchecked_links semi join suppressed using (entity)
union
select record from records_to_resolve join staff using (record) anti join reused_keys using (record)
join suppressions on value in (source || ':' || key, orcid)
