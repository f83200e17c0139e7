-- Tonight's records, where a source that a guard holds is back at its last good state.
-- reads: read_records, last_records, last_days, guard_holds
-- only if: guard_holds
-- else: read_records
from read_records anti join guard_holds using (source)
union all
select r.* replace (0 as inputs, coalesce(seen, day) as seen)
from last_records r semi join guard_holds using (source) left join last_days using (source)
