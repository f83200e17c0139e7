-- The bases that edits may have to do with.
-- reads: all_ledger
-- only if: far_reaching
-- else: ledger
from all_ledger
