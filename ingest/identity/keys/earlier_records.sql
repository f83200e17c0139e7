-- Last night's records, under their holders' keys of tonight.
-- reads: last_records, key_moves
-- only if: key_moves
-- else: last_records
select r.* replace (coalesce(now, record) as record, coalesce(m.key, r.key) as key)
from last_records r left join key_moves m using (record)
