-- The deleted entities that the ledger is to forget tonight, having been answered.
-- reads: answered_deletions, restored, last_restored
-- only if: answered_deletions
-- columns: entity varchar
select entity from answered_deletions where answer = 'merged'
union (from restored except from last_restored)
