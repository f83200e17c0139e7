-- The proposals that must wait: those that count on an unconfirmed absence, and those on the entities of a merge.
-- A conflict waits too, since an answer could leave two values.
-- reads: field_edits, unconfirmed, merges, moving_values, shape_fields
-- only if: unconfirmed, merges
-- columns: proposal bigint
select distinct proposal from field_edits
where entity in (select entity from unconfirmed where entity <> root)
    or (scope = 'remove' and root in (select root from unconfirmed))
    or (kind, entity, scope) in (select (kind, entity, field_group) from unconfirmed join shape_fields using (field))
    or entity in (select entity from moving_values union all select keep from merges)
    or root in (select lose from merges) or new in (select lose from merges)
