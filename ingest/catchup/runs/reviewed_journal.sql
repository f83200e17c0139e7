-- The journal, with what tonight's snapshot has shown.
-- reads: journal, journal_updates
-- only if: journal_updates
-- else: journal
from journal anti join journal_updates using (run, change) union all from journal_updates
