-- When a key has passed to someone else, the records that VIVO credits to its old holder keep pointing at them.
-- reads: answers, all_ledger, earlier_links
-- only if: answers
-- columns: record bigint, target bigint, entity varchar
select distinct l.record, subject::bigint as target, a.target as entity
from (from answers where type = 'reused' and answer = 'different') a
join all_ledger on value = a.target join earlier_links l on l.entity = all_ledger.root
