-- The items that say who they are, in the lists that were not chosen.
-- reads: items, chosen_lists
-- per: root
from items anti join chosen_lists using (record, kind) where coalesce(agent, orcid) is not null and family is not null
