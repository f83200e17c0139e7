-- Every name of each person and organisation that a part may link to, and each ORCID iD that they have.
-- reads: rows_people, names, rows_organizations, links, staff
-- lookup: agent
-- version: content
select iri as agent, coalesce(family_name, split_part(label, ',', 1)) as family,
    coalesce(given_name, nullif(trim(split_part(label, ',', 2)), '')) as given, orcid
from rows_people
union select entity, family_name, given_name, orcid from links join staff using (record) where not waiting
union select entity, family_name, given_name, null from names
union all select iri, name, null, null from rows_organizations
