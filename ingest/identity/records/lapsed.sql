-- The records that were read last night and are only kept tonight.
-- reads: records, earlier_records, source_settings
-- only if: earlier_records
-- columns: record bigint
select record from records
where inputs = 0 and source in (select source from source_settings where is_flat)
    and record in (select record from earlier_records where inputs > 0)
