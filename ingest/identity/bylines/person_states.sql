-- Whether each person has a profile, and whether bylines may link to them.
-- reads: rows_people, local_people
-- lookup: person
-- make: view
select coalesce(iri, entity) as person, iri is not null as has_profile, entity is not null as is_local
from rows_people full join local_people on entity = iri
