-- What linking has to tell the owners of the sources.
-- reads: first_findings, later_findings, unresolved, second_claims, named_links, match_candidates, links,
--     records_to_resolve, cells, held_sources, shape_kinds, pins, key_pointers
from first_findings
union all from later_findings
union all by name
select 'unresolved' as level, source, kind, key, place, field, value, 'VIVO has no such ' || noun as problem
from (from cells where field = 'iri') anti join named_links using (record)
join records_to_resolve using (record) join shape_kinds using (kind)
union all by name
select distinct 'unresolved' as level, source, r.kind, r.key, place, p.field, p.key as value,
    'the key has passed to another, but the row has not changed, so it still means the former holder' as problem
from (from pins where holder <> target) pin
join key_pointers p on p.record = pin.record and p.field = pin.field and p.target = pin.holder
join records_to_resolve r on r.record = pin.record where inputs > 0
union all by name
select 'refused' as level, source, kind, key, place, 'orcid' as field, orcid as value,
    'another person has this ORCID iD' as problem
from second_claims join records_to_resolve using (record)
union all by name
select 'unresolved' as level, source, r.kind, r.key, place, field, u.key as value,
    if(target in (select record from match_candidates),
        'it waits for the answer to a question', 'no such ' || noun || ' is known') as problem
from unresolved u join records_to_resolve r using (record) anti join held_sources using (source)
join shape_kinds k on k.kind = u.kind
where target not in (select record from links) and (record, field, n) not in (
    select (record, field, n) from cells semi join unresolved using (record) where detail in ('family_name', 'group'))
