-- Each question with its answer, if it has one.
-- reads: questions, answered_questions, review_status
select q.*,
    coalesce(answer, case when status = 'rejected' then 'vivo' when status in ('approved', 'applied')
        then 'source' end) as answer
from questions q left join answered_questions using (question) left join review_status using (proposal)
where status is distinct from 'blocked'
