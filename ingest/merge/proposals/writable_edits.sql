-- The edits that are turned into triples.
-- reads: planned_edits, set_aside
-- only if: set_aside
-- else: planned_edits
from planned_edits anti join set_aside using (proposal)
