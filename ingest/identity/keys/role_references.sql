-- Whom the stirred positions and the like named by key last night, and name `tonight`: an entity, a newcomer's record,
-- or '?' if the key names nobody for sure.
-- reads: stirred_roles, delivered_records, delivered_cells, last_cells, holders, key_columns, shape_pointers,
--     shape_kinds, last_pins, pointer_pins, thing_moves, thing_doubts, recalled_answers, entities, source_origins
-- only if: stirred_roles
-- columns: record bigint, field varchar, value varchar, tonight boolean
with given as (
    select record, field, value as key, tonight, record_id(keys_of, target_kind, value) as target
    from (select *, true as tonight from delivered_cells union all select *, false from last_cells)
    join (select record, source, kind from stirred_roles) using (record)
    join key_columns using (source, kind, field) join shape_pointers using (kind, field) join shape_kinds using (kind)
    where detail = 'id' and value is not null and list_contains(joins, field)),
confirmed as (
    select subject::bigint as record, arg_max(target, id) as entity from recalled_answers
    where type in ('match', 'identifier') and answer = 'same' and not retired group by subject),
placed as (
    select coalesce(now, record) as target, coalesce(confirmed.entity, h.entity) as entity
    from holders h left join thing_moves using (record) left join confirmed using (record))
select g.record, field, coalesce(h.entity, e.entity, '?') as value, false as tonight
from (from given where not tonight) g left join last_pins pin using (record, field, target)
left join holders h on h.record = coalesce(pin.holder, target)
left join (select distinct entity from entities) e on e.entity = g.key
union all
select g.record, field, case
    when pin.holder is null and g.target in (select record from thing_doubts) then '?'
    else coalesce(p.entity, e.entity, if(g.target in (select record from delivered_records), g.target::varchar,
        '?')) end,
    true
from (from given where tonight) g left join pointer_pins pin using (record, field, target)
left join placed p on p.target = coalesce(pin.holder, g.target)
left join (select distinct entity from entities) e on e.entity = g.key
