-- The people who say that a work is theirs, or of whom a source says so without giving their place.
-- reads: items, chosen_lists, orcid_holders
-- per: root
from (
    select i.* replace (coalesce(agent, if(claimed or not is_named, holder, null)) as agent)
    from items i left join chosen_lists c using (root, kind)
    left join (select orcid, min(holder) as holder from orcid_holders semi join items using (orcid)
        group by orcid having count(*) = 1) using (orcid)
    where claimed or (i.record <> c.record and list_contains(claims, i.record)))
where agent is not null
qualify row_number() over (partition by root, kind, agent order by precedence, source, key, turn, n) = 1
