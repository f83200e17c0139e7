-- The people who have each ORCID iD.
-- reads: agent_names
-- lookup: lower(orcid)
-- make: view
select distinct orcid, agent as holder from agent_names where orcid is not null
