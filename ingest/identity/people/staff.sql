-- A row for each record of a person.
-- reads: records, cells
-- version: content
select record,
    min(value) filter (field = 'given_name') as given_name,
    min(value) filter (field = 'middle_name') as middle_name,
    min(value) filter (field = 'family_name') as family_name,
    min(value) filter (field = 'email') as email,
    min(value) filter (field = 'orcid') as orcid
from cells where record in (select record from records where kind = 'people')
group by record
