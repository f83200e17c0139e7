-- The bylines with their claimants. One who fits no name is added to the list, without a rank.
-- There is nothing to ask about a claimant whom someone has linked in VIVO.
-- reads: listed_bylines, work_claims, claim_fits, chosen_lists, parts, ledger, list_answers
-- per: root
-- only if: work_claims
-- else: unclaimed_bylines
with linked_by_hand as (
    select root, agent as claimant from parts where present
    except select root, value from ledger where written),
fits as (
    select byline, min(claimant) filter (sure) as claimant,
        list(claimant order by claimant) filter (not sure and (root, claimant) not in (
            select (root, claimant) from linked_by_hand)) as claimants
    from claim_fits group by byline),
added as (
    select *, coalesce(fold(concat_ws(' ', family, given)), agent) as name
    from work_claims
    where (root, kind, agent) not in (select (root, kind, claimant) from claim_fits)
        and (root, agent) not in (select (subject, target) from list_answers where type = 'not-theirs' and not retired))
select b.* replace (
        coalesce(agent, claimant) as agent, agent is null and claimant is not null as claimed,
        -- One claim among several says that someone is on the list, and not where.
        if(is_one_claim and (root, kind) in (select (root, kind) from added), null, rank) as rank),
    if(claimant is null, claimants, null) as claimants
from listed_bylines b join chosen_lists using (root, kind) left join fits using (byline)
union all by name
select digest(concat_ws('|', root, kind, agent, 'claim')) as byline, true as claimed,
    * exclude (claimed, turn, key, place, unranked, is_cut, is_named, is_person)
from added
