-- The keys to which a source has changed a reference, each with the holder that the reference `meant` before.
-- If that holder later turns up under the key, the source was only ahead of the one whose keys they are.
-- reads: last_repointed, stirred_keys, delivered_cells, last_cells, last_pins, thing_moves, key_columns,
--     shape_pointers, source_origins
-- only if: stirred_keys
-- else: last_repointed
with rewritten as (
    select record, source, field, record_id(keys_of, target_kind, now.value) as new_target,
        record_id(keys_of, target_kind, before.value) as target
    from (from delivered_cells where detail = 'id') now join (from stirred_keys where listed) using (record)
    join (from last_cells where detail = 'id') before using (record, field, n)
    join key_columns using (source, kind, field) join shape_pointers using (kind, field)
    where now.value <> before.value and record not in (select record from thing_moves)),
known as (
    from last_repointed where target <> meant
    union all
    select source, field, new_target, coalesce(holder, target) from rewritten
    left join last_pins using (record, field, target))
select distinct source, field, target, coalesce(now, meant) as meant from known left join thing_moves on record = meant
