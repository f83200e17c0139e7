-- The bylines, with the person that a curator has chosen, and without one who has said that the work is not theirs.
-- reads: claimed_bylines, byline_answers, list_answers
-- per: root
-- only if: list_answers
-- else: claimed_bylines
with chosen as (
    select byline, arg_max(target, id) as person from byline_answers where answer = 'same'
    group by byline having arg_max(target_is_local, id)),
answered as (select b.* replace (coalesce(person, agent) as agent) from claimed_bylines b
    left join chosen using (byline))
select * replace (
    if((root, agent) in (select (subject, target) from list_answers where type = 'not-theirs' and not retired), null,
        agent)
    as agent)
from answered
