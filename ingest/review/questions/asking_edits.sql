-- The edits of the conflicts.
-- reads: edits
-- only if: revised_outcomes
-- columns: proposal bigint, kind varchar, field varchar, base varchar, base_source varchar
select proposal, kind, field, base, base_source from edits where asks
