-- W: what is wanted tonight. A field that is in the ledger and not here is wanted empty.
-- reads: chosen_values, derived_values
-- per: root
-- make: view
from chosen_values union all from derived_values
