-- Each mention. Those that say the same have one `target`, and are resolved as one record.
-- reads: mentioned, records
select m.*, source, place, key
from (
    select record, field, n, kind, bit_xor(distinct digest(kind || detail || lower(value))) as target,
        arg_min(value, (detail not in ('name', 'title', 'family_name'), detail, value)) as label
    from mentioned where detail <> 'type' group by all) m
join records using (record)
