-- The items of the chosen lists. A byline's id depends on its root and its name, never on its source or its rank, so
-- that answers on it last.
-- reads: identified_items, chosen_lists
-- per: root
with offered as not materialized (
    select i.*, only_claims, claims is not null as with_claims, i.record = c.record as chosen,
        coalesce(fold(concat_ws(' ', family, given)), family, agent) as name
    from identified_items i join chosen_lists c using (root, kind)
    where chosen or list_contains(claims, i.record)),
joined as (
    from offered where with_claims
    qualify chosen or row_number() over (
        partition by root, kind, fold(family), left(fold(given), 1) order by not chosen, precedence, source, key) = 1),
ranked as (
    select *, place as rank from offered where not with_claims
    union all
    -- A claim says that someone is on the list, and not where.
    select *, if(chosen and not (only_claims and count(*) over (partition by root, kind) > 1), place, null) from joined)
select digest(concat_ws('|', root, kind, name, row_number() over namesakes)) as byline,
    * exclude (turn, key, place, unranked, is_cut, only_claims, with_claims, chosen)
from ranked window namesakes as (partition by name, root, kind order by turn, n, record)
