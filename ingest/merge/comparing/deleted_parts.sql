-- The parts that were deleted in VIVO and that no list has any more. The ledger can forget them.
-- reads: gone, credits, unconfirmed
-- only if: gone
-- columns: entity varchar
select entity from gone where entity <> root
except select part from credits
except select entity from unconfirmed
