-- The marks to save: those of the holders that no listed record surely describes.
-- reads: last_former_marks, thing_marks, role_marks, key_moves, reused_keys, delivered_records
-- only if: stirred_keys
-- else: last_former_marks
from (
    select coalesce(now, record) as record, field, value
    from (from last_former_marks union all from thing_marks union all from role_marks)
    left join key_moves using (record))
where record not in (select record from delivered_records where seen is null)
    or record in (select record from reused_keys)
