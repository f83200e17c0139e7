-- All that the night noticed about single records and values.
-- reads: source_findings, dropped_id_findings, link_findings, edit_notices, unreachable_notices, unlisted_notices,
--     group_notices
from source_findings
union all by name from dropped_id_findings
union all by name from link_findings
union all by name from edit_notices
union all by name from unreachable_notices
union all by name from unlisted_notices
union all by name from group_notices
