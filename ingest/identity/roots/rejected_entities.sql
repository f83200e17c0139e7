-- The roots' entities on which a curator has rejected a proposal.
-- reads: verdicts
-- slice: root
select distinct root, entity from verdicts where verdict = 'rejected' and who <> 'undo'
