-- The records that were read last night and are only kept tonight. A new key may be one of them.
-- reads: records, last_records, source_settings
-- only if: last_records
-- columns: record bigint
select record from records
where inputs = 0 and source in (select source from source_settings where is_flat)
    and record in (select record from last_records where inputs > 0)
