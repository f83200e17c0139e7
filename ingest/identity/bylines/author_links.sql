-- Tonight's decisions on the roots' bylines.
-- reads: kept_author_links, new_author_links
-- per: root
-- make: view
from kept_author_links union all from new_author_links
