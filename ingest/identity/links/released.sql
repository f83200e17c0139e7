-- The links whose keys now plainly name something else, so that no question is needed.
-- reads: altered_links, last_released, earlier_names, anchored, records, cells, last_cells, shape_kinds
-- only if: altered_links
-- else: last_released
with compared as materialized (
    select record, source, entity, field, field = label_field as is_label, now.value as now, before.value as before
    from altered_links join shape_kinds using (kind)
    join cells now using (record) join last_cells before using (record, field)
    where kind <> 'people' and now.detail = '' and before.detail = ''
        and (field = label_field or list_contains(identifiers, field))),
renamed as (from compared where is_label and jaro_winkler_similarity(fold(now), fold(before)) < 0.85),
numbered as (select record, bool_or(now = before) as same from compared where not is_label group by record)
from last_released
union all
-- A wholly different name gets nothing of a person who has left VIVO, not even the IRI.
select record, entity from altered_links join earlier_names using (entity) join cells using (record)
where kind = 'people' and entity not in (from anchored) and field in ('given_name', 'family_name')
group by all having not bool_or(names_alike(value, given_name) or names_alike(value, family_name))
union all
-- Anything else needs an unlike name, and another identifier or the old name under another key, as when rows shift.
select distinct record, entity from renamed left join numbered using (record)
where coalesce(not same, (source, field, before) in (
    select (source, field, value) from cells semi join renamed using (field) join records using (record)))
