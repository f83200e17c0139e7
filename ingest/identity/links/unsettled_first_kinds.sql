-- The unsettled kinds up to and including people.
-- reads: unsettled_kinds, shape_kinds
-- only if: unsettled_kinds
-- columns: kind varchar
select kind from unsettled_kinds join shape_kinds using (kind)
where turn <= (select turn from shape_kinds where kind = 'people')
