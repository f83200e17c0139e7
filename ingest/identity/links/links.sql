-- Tonight's links. A position whose row now names an unknown person is no longer about its holder, so it waits.
-- reads: found_links, unresolved, earlier_links, anchored
-- only if: unresolved
-- else: found_links
select * replace (waiting or (entity in (from anchored) and record in (
    select record from unresolved
    where field = 'person' and target not in (select record from earlier_links))) as waiting)
from found_links
