-- The people who had said of each root that it is not theirs.
-- reads: last_vetoes
-- slice: root
from last_vetoes
