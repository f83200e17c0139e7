-- The nodes that edits may have to do with.
-- reads: all_nodes
-- only if: far_reaching
-- else: open_nodes
from all_nodes
