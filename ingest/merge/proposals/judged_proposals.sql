-- The proposals that have a verdict, if anything but additions is to be proposed.
-- reads: verdicts
-- only if: revised_outcomes
-- columns: proposal bigint
select proposal from verdicts
