-- The roots' entities that were deleted in VIVO.
-- reads: gone
-- slice: root
select root, kind, entity from gone
