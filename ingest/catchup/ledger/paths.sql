-- The property of each field tonight.
-- reads: shape_fields
select kind, field, predicate from shape_fields
