-- Has a row while a merge, a suppression or an undo is open. These follow links wherever they lead, so the whole site
-- is at hand for them, and not only the dirty roots.
-- reads: merges, suppressed_people, runs_to_undo
-- only if: merges, suppressed_people, runs_to_undo
-- columns: is_open boolean
select true as is_open where exists (from merges) or exists (from suppressed_people) or exists (from runs_to_undo)
