-- The whole ledger that tonight compares with.
-- reads: ledger_after_take_over
-- only if: take_overs
-- else: advanced_ledger
-- make: view
from ledger_after_take_over
