-- The entities, deleted in VIVO, that a curator wants restored or says were merged into another.
-- An answer names the run that made the entity, so it does not cover a later deletion.
-- reads: stored_answers, last_ledger
-- only if: stored_answers
-- columns: entity varchar, answer varchar, target varchar
-- version: content
select entity, answer, target
from (from stored_answers where type = 'deleted' and answer in ('restore', 'merged') and not retired)
join last_ledger on subject = concat_ws(' ', entity, run)
where field = 'exists'
