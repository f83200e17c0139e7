-- What production has on the roots.
-- reads: all_facts, root_entities
-- per: root
from all_facts semi join root_entities using (kind, entity)
