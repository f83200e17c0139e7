-- What no shape describes moves to the survivor as it is. But a confirmation moves only with its ORCID iD, and an iD
-- that nobody has any more loses its type.
-- reads: merges, doubled_parts, field_triples, triples_at_hand
-- only if: merges
-- columns: proposal bigint, s varchar, p varchar, o varchar, adds boolean, present boolean
with going as (select proposal, lose as node, keep from merges union all select proposal, entity, null
    from doubled_parts),
rest as materialized (
    from (
        select proposal, keep, node, s, p, o from going join triples_at_hand on s = node
        union select proposal, keep, node, s, p, o from going join triples_at_hand on o = node)
    anti join field_triples using (proposal, s, p, o)),
moved as materialized (
    select proposal, if(s = node, keep, s) as s, p, if(o = node, keep, o) as o from rest
    where keep is not null and keep not in (s, o)),
held_ids as (
    select s, o from (
        select s, p, o from triples_at_hand
        union all select s, p, o from field_triples where adds
        union all select s, p, o from moved)
    where p = 'vivo:orcidId'),
unshaped as materialized (
    select proposal, s, p, o, false as adds, true as present from rest
    union
    select proposal, s, p, o, true, (s, p, o) in (select (s, p, o) from triples_at_hand) from moved
    where p <> 'vivo:confirmedOrcidId' or (o, s) in (select (s, o) from held_ids)),
planned as (from field_triples union all from unshaped),
lost as (select proposal, s from unshaped where p = 'vivo:confirmedOrcidId' and not adds),
staying as (
    select s, p, o from triples_at_hand anti join (from planned semi join lost using (proposal)) using (s, p, o)
    union all select s, p, o from planned where adds)
from unshaped
union all
select proposal, s, p, o, false, true from lost join triples_at_hand using (s)
where p = 'rdf:type' and s not in (select unnest([s, o]) from staying where p <> 'rdf:type')
