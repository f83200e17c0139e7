-- The links to save. They outlive their records, so that a key that returns gets its old IRI.
-- reads: links, earlier_links, present_records, forbidden
from links
union all by name
from earlier_links anti join links using (record)
where not fill_only and (record not in (select record from present_records)
    or (how <> 'verdict' and (record::varchar, entity) not in (select (id, match) from forbidden)))
