-- Last night's and tonight's references to the keys that have moved or are in doubt. `holder` is the id, tonight, of
-- what one of last night's meant. References of one `entry` are the same row's, whatever its own key.
-- reads: thing_moves, thing_doubts, last_pins, recalled_records, last_cells, last_former_marks, delivered_records,
--     delivered_cells, key_columns, shape_pointers, shape_kinds, source_origins
-- only if: thing_moves, thing_doubts, last_pins
-- columns: record bigint, source varchar, field varchar, n integer, target bigint, tonight boolean, listed boolean,
--     is_role boolean, entry bigint, holder bigint
with contested as (
    select unnest([record, now]) as target from thing_moves
    union select record from thing_doubts
    union select unnest([target, holder]) from last_pins),
both_nights as not materialized (
    select *, true as tonight from delivered_cells union all select *, false from last_cells),
referring as materialized (
    select record, source, kind, field, n, record_id(keys_of, target_kind, value) as target, tonight,
        seen is null as listed, joins <> [] as is_role
    from (from both_nights where detail = 'id' and value is not null)
    join (select *, true as tonight from delivered_records union all select *, false from recalled_records)
        using (record, tonight)
    join key_columns using (source, kind, field) join shape_pointers using (kind, field) join shape_kinds using (kind)
    where target in (from contested)),
roles as (
    select record, tonight, r.field, bit_xor(distinct digest(c.field || value)) as entry
    from (from referring where is_role) r join both_nights c using (record, tonight) join shape_kinds using (kind)
    where c.field <> r.field and list_contains(identifying_fields || ['date'], c.field) group by all)
select r.record, source, r.field, n, r.target, r.tonight, listed, is_role,
    case when is_role then coalesce(entry, 0) when r.tonight
        then r.record else coalesce(own.now, r.record) end as entry,
    case
        when r.tonight then null
        when pin.holder is not null then coalesce(pinned.now, pin.holder)
        -- A reference that was made while the key was in doubt means whoever turns out to have it.
        when r.target in (select record from last_former_marks semi join (from recalled_records where seen is null)
            using (record)) then r.target
        else coalesce(moved.now, r.target) end as holder
from referring r left join roles using (record, tonight, field)
left join last_pins pin using (record, field, target)
left join thing_moves own on own.record = r.record
left join thing_moves moved on moved.record = r.target
left join thing_moves pinned on pinned.record = pin.holder
