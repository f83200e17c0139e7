-- B (the ledger's base), W (wanted) and P (production) for each field, or item of a field, of the unsettled entities.
-- `ps` lists production's values, of which `p` is the one to compare. `fits` says that it agrees with W in meaning.
-- A wanted value that production holds in the field's `also_in` counts as there, unless we wrote the base.
-- reads: unsettled, wanted, ledger, facts, root_entities, shape_fields, ancestry
-- per: root
-- make: view
with b as (
    select kind, entity, root, field, item_of(many, type, value) as item, value as b, written, source as base_source
    from ledger semi join unsettled using (kind, entity) join shape_fields using (kind, field)),
seen as (from facts join unsettled using (kind, entity) where not other_language and value is not null),
w as (select kind, entity, root, field, item, value as w, source, fill_only from wanted
    semi join unsettled using (kind, entity)),
p as (
    select kind, entity, root, field, item_of(many, type, value) as item, list_sort(list_distinct(list(value))) as ps
    from seen join shape_fields using (kind, field) group by all),
elsewhere as (
    select distinct w.kind, w.entity, w.field, item, [w] as twin from w join shape_fields f using (kind, field)
    join seen on seen.entity = w.entity and seen.field = also_in and normal(type, value) = normal(type, w)),
joined as (
    select kind, entity, coalesce(w.root, b.root, p.root) as root, field, item, w, b,
        coalesce(written, false) as written, source, base_source, coalesce(fill_only, false) as fill_only,
        type, many, field_group, stands_in, lasting, derive, blanked,
        entity in (select entity from root_entities where typed) as in_vivo,
        coalesce(if(twin is not null and not coalesce(written, false), twin, null), ps, []) as ps
    from w full join b using (kind, entity, field, item) full join p using (kind, entity, field, item)
    left join elsewhere using (kind, entity, field, item)
    join shape_fields using (kind, field)
    where w is not null or b is not null or field_group <> field),
picked as (
    select *, case
        when len(ps) < 2 then ps[1]
        when list_contains(ps, w) then w
        when list_contains(ps, b) then b
        else coalesce(list_filter(ps, lambda v: normal(type, v) = normal(type, w))[1], ps[1]) end as p
    from joined)
select *, agree(type, w, p) as fits from picked
