-- Their nodes.
-- reads: all_nodes, open_entities
-- only if: all_nodes
-- else: all_nodes
from all_nodes semi join open_entities using (entity)
