-- The suppressed of whom production does have something. Each gets one proposal.
-- reads: suppressed_people, profile_nodes
-- only if: suppressed_people
-- else: suppressed_people
from suppressed_people semi join profile_nodes using (person)
