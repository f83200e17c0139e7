-- Each entity that has been merged into another, by us or by hand, with its survivor.
-- reads: answered_deletions, stored_answers, entities, advanced_ledger
-- only if: stored_answers
-- columns: entity varchar, target varchar
-- version: content
with by_hand as (select entity, target from answered_deletions where answer = 'merged'),
by_us as materialized (
    from (select subject as entity, target, id from stored_answers where type = 'merge' and not retired)
    anti join entities using (entity) anti join by_hand using (entity)
    where target in (select entity from entities))
from by_hand
union all
select entity, arg_max(target, id) from by_us
where entity not in (select entity from advanced_ledger semi join by_us using (entity))
group by entity
