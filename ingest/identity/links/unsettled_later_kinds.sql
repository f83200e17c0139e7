-- The other unsettled kinds.
-- reads: unsettled_kinds, unsettled_first_kinds
-- only if: unsettled_kinds
-- columns: kind varchar
from unsettled_kinds except from unsettled_first_kinds
