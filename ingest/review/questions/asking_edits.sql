-- The edits of the conflicts.
-- reads: edits
-- only if: revised_outcomes
-- columns: proposal bigint, kind varchar, field varchar, base varchar
select proposal, kind, field, base from edits where asks
