-- A dump may have been cut off, so what only tonight's lacks does not yet count as removed by hand.
-- reads: absent, dump
-- only if: absent
-- else: absent
from absent where dump = $dump
