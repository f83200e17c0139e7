-- The answers in force.
-- reads: all_answers
-- only if: all_answers
-- else: all_answers
from all_answers where not retired
