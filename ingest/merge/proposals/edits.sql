-- All of tonight's edits.
-- reads: planned_edits, undo_edits
-- only if: undo_edits
-- else: planned_edits
from planned_edits union all by name from undo_edits
