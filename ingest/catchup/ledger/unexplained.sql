-- The fields that a take-over has put in question.
-- reads: last_unexplained, newly_unexplained
-- only if: newly_unexplained
-- else: last_unexplained
from last_unexplained union from newly_unexplained
