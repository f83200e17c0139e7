-- The keys of all the records that say nothing because of a suppression.
-- reads: suppressed_keys, silenced, later_dropped, present_records
-- only if: suppressions
-- columns: source varchar, kind varchar, key varchar, place varchar, inputs bigint
with own as (
    select source, kind, key, place, if(fill_only, null, inputs) as inputs from present_records
    where record in (from silenced union all select record from later_dropped where cause = 'suppressed'))
from own union all by name from suppressed_keys anti join own using (source, kind, key)
