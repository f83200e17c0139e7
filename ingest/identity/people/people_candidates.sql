-- The questions about people and organisations.
-- reads: first_candidates, reused_keys, second_claims, suppressed_records
-- only if: reused_keys, second_claims, suppressed_records
-- else: first_candidates
from (from first_candidates union all select record, 'reused', entity, null, null from reused_keys where asks)
anti join suppressed_records using (record)
union all
select record, 'identifier', holder, null, null from second_claims where not settled
