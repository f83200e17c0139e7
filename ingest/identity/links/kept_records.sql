-- The records to save.
-- reads: listed_records, replaced_records
-- make: view
from listed_records anti join replaced_records using (record)
