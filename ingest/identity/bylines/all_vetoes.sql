-- The vetoes to save.
-- reads: vetoes, last_vetoes, dirty_roots
-- only if: dirty_roots
-- else: last_vetoes
from last_vetoes anti join dirty_roots using (root) union all from vetoes
