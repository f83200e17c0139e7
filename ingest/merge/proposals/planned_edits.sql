-- The edits with those of merges and suppressions. A suppression takes the place of all other edits to its profile.
-- reads: field_edits, merge_edits, suppression_edits, removed_nodes, kept_bylines, suppressed_profiles
-- only if: merges, suppressed_profiles
-- else: field_edits
from (from field_edits union all by name from merge_edits)
where not coalesce(
    entity in (select node from removed_nodes)
    or (scope = 'name' and entity in (select entity from kept_bylines))
    or (new is null and scope <> 'remove' and old[1] in (select person from suppressed_profiles)), false)
union all by name
from suppression_edits
