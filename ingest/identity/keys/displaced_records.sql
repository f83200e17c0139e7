-- The records that have lost their keys to others, in the sources that keep what is absent or cannot prove absence.
-- One whose key was in doubt last night is `hollow`: its cells were already the newcomer's.
-- reads: key_moves, last_records, last_cells, last_days, last_former_marks, delivered_records, source_settings,
--     shape_fields
-- only if: key_moves
-- columns: record bigint, now bigint, source varchar, kind varchar, key varchar, place varchar, mapped varchar[],
--     seen varchar, fingerprint bigint, hollow boolean, ends boolean
with displaced as (
    select record, now, source, kind, m.key, place, mapped, coalesce(seen, day) as last_seen, fingerprint, absent,
        seen is null and record in (select record from last_former_marks) as hollow
    from (from key_moves where displaced) m join last_records using (record) join source_settings using (source)
    left join last_days using (source)
    where absent <> 'retract' or source in (select source from delivered_records where seen is not null)),
dated as (
    select *, absent = 'end' and kind in (select kind from shape_fields where field = 'end') and not exists (
        from last_cells c where c.record = d.record and field = 'end' and value <= last_seen and not hollow) as ends
    from displaced d
    -- What had not begun cannot end.
    where not (absent = 'end' and not hollow and exists (
        from last_cells c where c.record = d.record and field = 'start' and value > last_seen)))
select record, now, source, kind, key, place,
    list_sort(list_distinct(if(hollow, [], mapped) || if(ends, ['end'], []))) as mapped, last_seen as seen,
    fingerprint, hollow, ends
from dated
