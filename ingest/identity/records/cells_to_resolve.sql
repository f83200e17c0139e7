-- The cells of records and mentions alike.
-- reads: cells, mention_cells
-- make: view
from cells union all from mention_cells
