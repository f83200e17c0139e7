-- The references that records make by key. The `target` is the record with that key, if there is one.
-- reads: records, cells, key_columns, shape_pointers, source_origins, pins
with given as (
    select record, field, n, target_kind as kind, record_id(keys_of, target_kind, value) as target, value as key
    from cells join records using (record) join key_columns using (source, kind, field)
    join shape_pointers using (kind, field)
    where detail = 'id' and value is not null)
select given.* replace (coalesce(holder, target) as target) from given left join pins using (record, field, target)
