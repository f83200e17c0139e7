-- The answers in force, each under the id that its record has tonight.
-- reads: answers, moved_answers
-- only if: moved_answers
-- else: answers
select a.* replace (coalesce(record::varchar, subject) as subject) from answers a left join moved_answers using (id)
