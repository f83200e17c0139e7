-- The bylines, with the agent that production's part links to. One that still has none is `open` to matching.
-- Production's link gives way if the byline is known not to be that person, or has another person's ORCID iD.
-- reads: bylines, aligned, parts, not_them, orcid_holders
-- per: root
with linked as (
    select a as byline, agent from aligned join parts on part = b where present and agent is not null),
outbid as (
    select byline, l.agent from bylines join orcid_holders using (orcid) join linked l using (byline)
    where l.agent <> holder)
select b.* replace (coalesce(b.agent, l.agent) as agent),
    digest(concat_ws('|', orcid, email, affiliation, guessed_orcid)) as fingerprint,
    b.agent is null and l.agent is null as open
from bylines b
left join (from linked except (select byline, person from not_them union all from outbid)) l using (byline)
