-- The stirred keys of positions and the like, with those whose rows are the same but whose people's keys have moved.
-- reads: stirred_keys, contested_pointers, pointer_pins, delivered_records, shape_kinds
-- only if: stirred_keys
-- else: stirred_keys
-- version: content
from (
    from stirred_keys
    union
    select record, source, kind, key, true from delivered_records
    where seen is null and record in (
        select record from contested_pointers anti join pointer_pins using (record, field, target) where tonight))
where kind in (select kind from shape_kinds where joins <> [])
