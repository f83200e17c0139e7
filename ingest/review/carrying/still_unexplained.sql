-- The fields that a take-over put in question and that are still asked about.
-- reads: unexplained, edits
-- only if: unexplained
-- else: unexplained
select distinct * from unexplained semi join (from edits where asks and base_written) using (entity, field)
