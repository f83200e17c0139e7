-- The items of the chosen lists. A byline's id depends on its root and its name, never on its source or its rank, so
-- that answers on it last.
-- reads: identified_items, chosen_lists
-- per: root
select digest(concat_ws('|', root, kind, name, row_number() over namesakes)) as byline, place as rank,
    * exclude (turn, key, place, unranked, is_cut, is_named, is_person)
from (
    select *, coalesce(fold(concat_ws(' ', family, given)), family, agent) as name
    from identified_items semi join chosen_lists using (record, kind)
    where not claimed and coalesce(family, agent) is not null)
window namesakes as (partition by name, root, kind order by turn, n, record)
