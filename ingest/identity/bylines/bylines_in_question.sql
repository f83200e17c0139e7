-- The bylines that may be one of our people.
-- reads: credits
-- only if: dirty_roots
-- columns: byline bigint, root varchar, source varchar, family varchar, given varchar, name varchar,
--     affiliation varchar, orcid varchar, email varchar, candidates varchar, apparent varchar, rank bigint
select byline, root, source, family, given, name, affiliation, orcid, email, candidates, apparent, rank
from credits where candidates is not null and open and (agent is null or agent = doubted)
