-- The entities to be restored. What is left of them in production is read although their type has gone.
-- reads: answered_deletions, last_restored, last_links
-- only if: answered_deletions, last_restored
-- columns: kind varchar, entity varchar
-- version: content
select distinct kind, entity from last_links
where entity in (select entity from answered_deletions where answer = 'restore' union from last_restored)
