-- The suppressed of whom production may have something: a profile, or nodes left from one.
-- reads: suppressed, rows_people, entities, last_suppressed, last_suppressed_nodes
-- only if: suppressed
-- columns: person varchar, proposal bigint, has_profile boolean, family varchar, given varchar
select distinct entity as person, digest('suppress|' || entity) as proposal, iri is not null as has_profile,
    coalesce(family_name, label) as family, nullif(concat_ws(' ', given_name, middle_name), '') as given
from suppressed left join rows_people on iri = entity
where iri is not null or (entity not in (select entity from entities) and (
    entity in (select person from last_suppressed_nodes) or entity not in (select entity from last_suppressed)))
