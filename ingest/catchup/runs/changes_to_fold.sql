-- The changes that the ledger has yet to take in, and those that it has to give up again.
-- reads: folded, last_folded
-- only if: folded, last_folded
-- columns: run integer, change varchar, taken boolean
select *, true as taken from (from folded except from last_folded)
union all
select *, false from (from last_folded except from folded)
