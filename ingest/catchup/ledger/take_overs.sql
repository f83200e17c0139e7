-- The sources that take over tonight what they agree with.
-- reads: stored_answers
-- only if: stored_answers
-- columns: source varchar
select distinct subject as source from stored_answers where type = 'take-over' and recent and not retired
