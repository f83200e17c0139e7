-- What last night had decided on the roots' bylines.
-- reads: last_author_links
-- slice: root
from last_author_links
