-- The records whose saved cells are out of date.
-- reads: kept_records, last_records
-- version: content
select record from kept_records now full join last_records before using (record)
where now.fingerprint is distinct from before.fingerprint
