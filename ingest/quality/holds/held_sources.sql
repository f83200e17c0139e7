-- The sources that could not be read, broke a rule, or are held by a guard.
-- reads: unread_sources, guard_holds
-- only if: guard_holds
-- else: unread_sources
from unread_sources union select source from guard_holds
