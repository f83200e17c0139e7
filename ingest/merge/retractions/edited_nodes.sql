-- The nodes that production has for the edited entities.
-- reads: nodes_at_hand, writable_edits
-- only if: nodes_at_hand
-- else: nodes_at_hand
from nodes_at_hand semi join writable_edits using (kind, entity)
