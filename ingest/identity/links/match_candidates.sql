-- The entities that each record in question may be.
-- reads: later_candidates
-- only if: unsettled_later_kinds
-- else: people_candidates
from later_candidates
