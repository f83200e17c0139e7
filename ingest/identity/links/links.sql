-- The links once all kinds have been matched.
-- reads: checked_links, later_links, later_dropped, mixed_keys
-- only if: later_links, later_dropped, mixed_keys
-- else: checked_links
select * replace (waiting or (source, kind, key) in (select (source, kind, key) from mixed_keys) as waiting)
from (from checked_links anti join later_dropped using (record) union all from later_links)
