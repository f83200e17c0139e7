-- The keys that may no longer name their holders. Their records wait, and a curator is asked where that can help.
-- reads: thing_doubts, role_doubts
-- only if: role_doubts
-- else: thing_doubts
from thing_doubts union all from role_doubts
