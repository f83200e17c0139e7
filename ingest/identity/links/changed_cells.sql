-- The cells to save for them.
-- reads: cells, changed_records, replaced_records
-- make: view
from cells semi join changed_records using (record) anti join replaced_records using (record)
