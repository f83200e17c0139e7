-- The links once people have been checked. A new person whose iD is in question gets none, nor does a silenced record
-- of a later kind.
-- reads: unchecked_links, reused_keys, second_claims, silenced, anchored
-- only if: reused_keys, second_claims, silenced
-- else: unchecked_links
select * replace (record in (select record from reused_keys) as waiting) from unchecked_links
where record not in (select record from second_claims where not settled and entity not in (from anchored))
    and (kind in ('people', 'organizations') or record not in (from silenced))
