-- The links once people have been checked. A new person whose iD is in question gets none, nor does a silenced record
-- of a later kind.
-- reads: unchecked_links, second_claims, silenced, anchored
-- only if: second_claims, silenced
-- else: unchecked_links
from unchecked_links
where record not in (select record from second_claims where not settled and entity not in (from anchored))
    and (kind in ('people', 'organizations') or record not in (from silenced))
