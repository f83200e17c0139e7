-- The respelled literals of the whole site.
-- reads: respelled, last_all_respelled, dirty_roots
-- only if: dirty_roots
-- else: last_all_respelled
from last_all_respelled anti join dirty_roots using (root) union all from respelled
