-- The suppressed people's own records.
-- reads: followed_suppressions, suppressed, unchecked_links, records_to_resolve, staff, reused_keys
-- only if: suppressions
-- columns: record bigint
select record from unchecked_links semi join suppressed using (entity) anti join reused_keys using (record)
union
select record from records_to_resolve join staff using (record) anti join reused_keys using (record)
join followed_suppressions on value in (source || ':' || key, orcid)
