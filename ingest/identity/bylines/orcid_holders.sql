-- The profiles that have each ORCID iD.
-- reads: rows_people
-- lookup: lower(orcid)
-- make: view
select orcid, iri as holder from rows_people where orcid is not null
