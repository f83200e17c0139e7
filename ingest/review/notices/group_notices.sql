-- VIVO shows a position only if it relates to a foaf:Organization, which a committee or a team is not.
-- reads: posts_in_groups, proposal_triples, all_triples, records_to_resolve, labels, ancestry
-- only if: posts_in_groups
-- columns: as in findings
with changing as (from proposal_triples where p = 'rdf:type' and s in (select entity from posts_in_groups)),
classes as (
    select s, o from all_triples where p = 'rdf:type' and s in (select entity from posts_in_groups)
    except select s, o from changing where not adds
    union select s, o from changing where adds)
select 'flagged' as level, 'group' as rule, source, kind, key, place, 'organization' as field, label as value,
    'VIVO shows no position in a committee or team; send it as one of the memberships' as problem
from posts_in_groups join records_to_resolve using (record) left join labels on iri = entity
where entity not in (select s from classes join ancestry on class = o where above = 'foaf:Organization')
