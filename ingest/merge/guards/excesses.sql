-- The sources that a guard stops. Only one whose records have `changed` has a better state to go back to.
-- reads: losses, rewrites, records, replaced_records, last_records
-- only if: losses, rewrites
-- columns: source varchar, rewritten bigint, before bigint, tonight bigint, changed boolean
with now as (select source, record, fingerprint from records anti join replaced_records using (record)),
earlier as (select source, record, fingerprint from last_records)
select *, source in (select source
    from ((from now except from earlier) union all (from earlier except from now))) as changed
from (from losses union all from rewrites anti join losses using (source))
