-- The links once people have been matched.
-- reads: settled_links, first_links, first_dropped
-- only if: first_links, first_dropped
-- else: settled_links
from settled_links anti join first_dropped using (record) union all from first_links
