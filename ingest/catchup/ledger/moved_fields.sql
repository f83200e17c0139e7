-- The fields to which a shape has given another property. That VIVO lacks the new one is nobody's edit.
-- reads: last_paths, shape_fields
-- only if: last_paths
-- columns: kind varchar, field varchar
select kind, field from last_paths old join shape_fields now using (kind, field) where old.predicate <> now.predicate
