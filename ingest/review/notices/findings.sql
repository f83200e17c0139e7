-- The findings, with nothing on the silenced records but that they were skipped.
-- reads: all_findings, withheld_findings, silenced_keys
-- only if: suppressions
-- else: all_findings
(from all_findings except all from withheld_findings)
union all by name
select *, 'skipped' as level, 'the person is suppressed' as problem
from (
    -- Rows that never became records.
    select source, kind, key, place, records from withheld_findings
    where records > 0 and (field is null or rule is not null)
    union all
    from silenced_keys where inputs is not null)
