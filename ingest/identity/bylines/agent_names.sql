-- Every name of each person and organisation that a part may link to.
-- reads: rows_people, names, rows_organizations
-- lookup: agent
-- version: content
select iri as agent, coalesce(family_name, split_part(label, ',', 1)) as family,
    coalesce(given_name, nullif(trim(split_part(label, ',', 2)), '')) as given
from rows_people
union select entity, family_name, given_name from names
union all select iri, name, null from rows_organizations
