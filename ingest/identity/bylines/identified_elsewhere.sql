-- The items that say who they are, in the lists that were not chosen. Claims are placed with more care.
-- reads: items, chosen_lists, work_claims
-- per: root
from items anti join chosen_lists using (record, kind) anti join work_claims using (root, kind, agent)
where coalesce(agent, orcid) is not null and family is not null and not claimed
