-- All the references that mean another than their key's present holder. A record that is only kept means whom it did.
-- reads: pointer_pins, contested_pointers, key_moves, listed_records, thing_doubts
-- only if: contested_pointers
-- else: pointer_pins
-- version: content
from pointer_pins
union
select coalesce(now, p.record), field, target, holder from contested_pointers p left join key_moves using (record)
where not tonight and (holder <> target or target in (select record from thing_doubts))
    and coalesce(now, p.record) in (select record from listed_records where seen is not null)
