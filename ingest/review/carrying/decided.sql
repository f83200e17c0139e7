-- The verdicts on tonight's proposals, and those that may matter again.
-- reads: carried_verdicts, auto_approved, unworded_proposals, began
-- only if: auto_approved
-- else: carried_verdicts
from carried_verdicts
union all
select proposal, 'approved', 'auto_approve', $began, entity, root, scope, removes
from unworded_proposals semi join auto_approved using (proposal)
