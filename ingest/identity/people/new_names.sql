-- The words in the family names of people who are new or renamed tonight. Bylines with one are matched again.
-- reads: family_names, last_family_names
-- lookup: word
select distinct unnest(string_split(fold(family_name), ' ')) as word
from (from family_names except from last_family_names)
