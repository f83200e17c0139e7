-- Each holder that has another key tonight, or has lost its own to something else.
-- reads: thing_moves, role_moves
-- only if: role_moves
-- else: thing_moves
from thing_moves union all from role_moves
