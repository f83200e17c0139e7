-- The values in which an edit in VIVO stands against a source.
-- reads: final_outcomes
-- only if: final_outcomes
-- else: final_outcomes
from final_outcomes where derive is null and (outcome = 'edited' or (outcome = 'found' and not fits))
