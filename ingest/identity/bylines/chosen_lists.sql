-- The record from which each list comes whole: the first source's best version, unless that is cut short or unranked.
-- A list that only gives people's keys, or names one known person, says whose work it is. It gives way to any byline.
-- reads: items, cells_to_resolve
-- per: root
with counted as (
    select root, kind, record, precedence, source, key, count(*) as length, bool_or(is_named) as is_named,
        bool_and(coalesce(agent, orcid) is not null) as identified, bool_and(is_person) as of_people,
        bool_or(is_cut) as is_cut, bool_and(unranked) as is_unranked
    from items where not claimed group by all),
versions as (
    select record, version_order(value) as version from cells_to_resolve
    where field = 'doi' and record in (select record from counted qualify count(*) over (partition by root, kind) > 1)),
lists as (
    select *, of_people and not is_cut and (not is_named or (identified and (length = 1 or is_unranked))) as is_claim,
        is_cut and length < max(length) over (partition by root, kind) as is_outdone,
        {is_claim: is_claim, is_outdone: is_outdone, is_unranked: is_unranked, precedence: precedence, source: source,
            version: version, key: key} as preference
    from counted left join versions using (record))
select root, kind, arg_min(record, preference) as record, arg_min(not (is_claim or is_cut), preference) as is_whole,
    arg_min(is_claim and length = 1, preference) as is_one_claim, list(record) filter (is_claim) as claims
from lists group by root, kind
