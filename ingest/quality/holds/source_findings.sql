-- What reading found. Of a source that a guard holds, tonight's files no longer count.
-- reads: read_findings, guard_holds
-- only if: guard_holds
-- else: read_findings
from read_findings where level = 'stopped' or source not in (select source from guard_holds)
