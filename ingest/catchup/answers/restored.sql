-- The entities to be restored that production does not have yet.
-- reads: answered_deletions, last_restored, entities
-- only if: answered_deletions, last_restored
-- columns: entity varchar
select entity from answered_deletions where answer = 'restore'
union from last_restored
except select entity from entities
