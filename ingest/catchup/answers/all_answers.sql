-- The stored answers. A "same" that names an entity which was merged later names its last survivor.
-- reads: stored_answers, entities
-- only if: stored_answers
-- else: stored_answers
-- version: content
with recursive survivors as (
    select split_part(subject, ' ', 1) as lost, arg_max(target, id) as survivor
    from stored_answers where answer in ('merge', 'merged') and not retired
    group by lost having lost not in (select entity from entities)),
chains(lost, survivor, length) as (
    select *, 1 from survivors
    union all
    select c.lost, s.survivor, length + 1 from chains c join survivors s on s.lost = c.survivor
    where length < (select count(*) from survivors))
select a.* replace (if(answer = 'same', coalesce(survivor, target), target) as target)
from stored_answers a
left join (select lost as target, arg_max(survivor, length) as survivor from chains group by lost) using (target)
