-- The bylines that fit each claimant best. One that is `sure` is theirs, and any other is a question.
-- reads: work_claims, listed_bylines, chosen_lists, agent_names, byline_answers, list_answers
-- per: root
-- only if: work_claims
-- columns: root varchar, kind varchar, claimant varchar, byline bigint, sure boolean
with called as (
    select root, kind, agent as claimant, family, given, orcid from work_claims
    union select root, kind, agent, a.family, a.given, a.orcid from work_claims join agent_names a using (agent)),
answered as (
    select b.* replace (coalesce(person, agent) as agent) from listed_bylines b
    left join (select byline, arg_max(target, id) as person from byline_answers where answer = 'same' group by byline)
        using (byline)),
compared as (
    select root, kind, claimant, byline, is_whole, b.agent, bool_or(b.orcid = c.orcid) as same_orcid,
        bool_or(same_family(b.family, c.family) and length(fold(b.given)) > 2
            and split_part(fold(b.given), ' ', 1) = split_part(fold(c.given), ' ', 1) and names_agree(b.given, c.given))
            as same_name,
        bool_or(is_same_name(b.family, b.given, c.family, c.given)) as name_fits,
        bool_or(length(fold(b.given)) > 2 and fold(b.given) = fold(c.given)) as same_given,
        bool_or(b.given || c.given is not null and names_agree(b.given, c.given) and is_whole) as given_fits,
        bool_or(b.family || c.family is not null and names_alike(b.family, c.family)) as family_fits
    from called c join answered b using (root, kind) join chosen_lists using (root, kind)
    where not collective and (byline, claimant) not in (select (byline, target) from byline_answers
        where answer = 'different')
    group by all),
graded as (
    select *, case
        when agent = claimant then 0
        when agent is not null or not same_orcid then null
        when same_orcid and family_fits then 1
        when same_name then 2
        when name_fits then 3
        when same_orcid or (same_given and is_whole) then 4  -- as under a former family name
        when given_fits or family_fits then 5 end as grade
    from compared),
best as (from graded where grade is not null qualify grade = min(grade) over (partition by root, kind, claimant))
select root, kind, claimant, byline, grade = 0 or (grade < 5
    and count(*) over (partition by root, kind, claimant) = 1
    and count(*) over (partition by byline order by grade) = 1) as sure
from best
where (root, claimant) not in (select (subject, target) from list_answers where type = 'not-theirs' and not retired)
