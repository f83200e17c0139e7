-- The answers about records, each under the id that its record had last night.
-- reads: all_answers, last_moved_answers
-- only if: last_moved_answers
-- else: all_answers
select a.* replace (coalesce(record::varchar, subject) as subject)
from all_answers a left join last_moved_answers using (id)
