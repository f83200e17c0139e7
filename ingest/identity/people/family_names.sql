-- The names of the local people, to tell tomorrow whose is new.
-- reads: rows_people, links, staff, local_people
with known as (
    select iri as entity, coalesce(family_name, label) as family_name, given_name, orcid from rows_people
    union
    select entity, family_name, given_name, orcid from links join staff using (record))
select entity, family_name, concat_ws('|', given_name, orcid) as rest from known semi join local_people using (entity)
