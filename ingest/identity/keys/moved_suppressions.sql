-- The suppressions by key whose person has left that key, each with the key that they have now.
-- reads: last_moved_suppressions, suppressions, last_suppressed, key_moves, holders
-- only if: key_moves
-- else: last_moved_suppressions
with moving as (
    select s.id, source || ':' || m.key as value
    from suppressions s left join last_moved_suppressions earlier using (id)
    join holders h on coalesce(earlier.value, s.value) = source || ':' || h.key and kind = 'people'
    join key_moves m using (record)
    where type = 'key' and (s.id, h.entity) in (select (suppression, entity) from last_suppressed))
from moving union all from last_moved_suppressions anti join moving using (id)
