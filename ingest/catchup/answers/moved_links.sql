-- The moves to remember, in case a merge is undone.
-- reads: link_moves, entities
-- only if: link_moves
-- columns: record bigint, former varchar
from link_moves where former not in (select entity from entities)
