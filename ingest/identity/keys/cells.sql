-- Their cells. A refused value gave way to the key's last good one, which is not to pass to its next holder.
-- reads: delivered_cells, delivered_records, listed_records, displaced_records, key_moves, last_cells, source_findings
-- only if: key_moves
-- else: delivered_cells
with inherited as (
    select record, field from source_findings join delivered_records using (source, kind, key)
    semi join key_moves using (record) semi join last_cells using (record, field)
    where level = 'refused' and field is not null
        and (record, field) not in (select (record, field) from delivered_cells where value is null))
select * replace (if((record, field) in (select (record, field) from inherited), null, value) as value)
from delivered_cells semi join listed_records using (record)
union all
select now, field, detail, n, value from last_cells join displaced_records using (record)
where not hollow and not (ends and field = 'end')
union all
select now, 'end', '', 1, seen from displaced_records where ends
