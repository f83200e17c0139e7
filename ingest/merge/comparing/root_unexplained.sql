-- The roots' fields that a take-over has put in question.
-- reads: unexplained, all_ledger
-- slice: root
select distinct root, entity, field from unexplained join all_ledger using (entity, field)
