-- The cells of tonight's records.
-- reads: read_cells, read_records, last_cells, last_records, guard_holds
-- only if: guard_holds
-- else: read_cells
from read_cells anti join (from read_records semi join guard_holds using (source)) using (record)
union all
from last_cells semi join (from last_records semi join guard_holds using (source)) using (record)
