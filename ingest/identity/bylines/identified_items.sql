-- The items, where one that the chosen list only names has learnt from another list who it is.
-- reads: items, chosen_lists, identified_elsewhere
-- per: root
-- only if: identified_elsewhere
-- else: items
with fitting as (
    select i.record, i.field, i.n, o.agent, o.orcid
    from (from items semi join chosen_lists using (record, kind) where not claimed) i
    join identified_elsewhere o using (root, kind)
    where fold(i.family) = fold(o.family) and (i.given is null or o.given is null or names_agree(i.given, o.given))
    qualify count(*) over (partition by o.record, o.field, o.n) = 1),
agreed as (
    select record, field, n, min(agent) as agent, min(orcid) as orcid from fitting
    group by all having count(distinct agent) < 2 and count(distinct orcid) < 2)
select i.* replace (coalesce(i.agent, a.agent) as agent, coalesce(i.orcid, a.orcid) as orcid)
from items i left join agreed a using (record, field, n)
