-- The answers in force, where one for everything with an identifier is repeated for each record that has it.
-- reads: followed_answers, cells_to_resolve
-- only if: answers
-- else: followed_answers
from followed_answers
union all
select a.* replace (record::varchar as subject, 'match' as type)
from (from followed_answers where type = 'always') a join cells_to_resolve on lower(value) = subject and detail = ''
