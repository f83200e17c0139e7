-- The ledger, with all that has reached production since last night.
-- reads: last_ledger, advanced_roots, advanced_rows
-- only if: advanced_roots, advanced_rows
-- else: last_ledger
-- make: view
from last_ledger anti join advanced_roots using (root) union all from advanced_rows
