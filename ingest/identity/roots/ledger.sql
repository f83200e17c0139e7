-- The roots' rows of the ledger.
-- reads: all_ledger
-- slice: root
from all_ledger
