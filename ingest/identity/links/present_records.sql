-- The records and mentions, without the replaced ones.
-- reads: records_to_resolve, replaced_records
-- only if: replaced_records
-- else: records_to_resolve
from records_to_resolve anti join replaced_records using (record)
