-- The record from which each list comes whole: the first source's, unless that is cut short or unranked.
-- A person's own record of a work may name nobody else. That is a claim, and gives way to any list. The `claims` are
-- added to the chosen list if that is not whole.
-- reads: items
-- per: root
with counted as (
    select root, kind, record, precedence, source, key, count(*) as length,
        bool_and(coalesce(agent, orcid) is not null and family is not null) as identified,
        bool_or(is_cut) as is_cut, bool_and(unranked) as is_unranked
    from items group by all),
lists as (
    select *, length = 1 and identified and not is_cut as is_claim,
        is_cut and length < max(length) over (partition by root, kind) as is_outdone,
        {is_claim: is_claim, is_outdone: is_outdone, is_unranked: is_unranked, precedence: precedence, source: source,
            key: key} as preference
    from counted)
select root, kind, arg_min(record, preference) as record, bool_and(is_claim) as only_claims,
    case when arg_min(is_claim or is_cut, preference) then list(record) filter (is_claim) end as claims
from lists group by root, kind
