-- The records of a table that are only kept. A new key may be one of them.
-- reads: records, source_settings, held_sources
-- only if: last_records
-- columns: record bigint
-- version: content
select record from records
where inputs = 0 and source in (select source from source_settings where is_flat except from held_sources)
