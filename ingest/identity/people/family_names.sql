-- The names, iDs and addresses of the local people, to tell tomorrow which are new.
-- reads: rows_people, links, staff, local_people
with known as (
    select iri as entity, coalesce(family_name, label) as family_name, given_name, orcid, email from rows_people
    union
    select entity, family_name, given_name, orcid, email from links join staff using (record) where not waiting)
select entity, family_name, concat(given_name, '|', orcid, '|', email) as rest
from known semi join local_people using (entity)
