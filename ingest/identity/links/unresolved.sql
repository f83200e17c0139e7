-- The references, of records that have a say tonight, that lead to no entity.
-- reads: pointers, referred, suppressed_pointers, links, gone, suppressed
from pointers anti join referred using (record, field, n) anti join suppressed_pointers using (record, field, n)
where record in (
    select record from links
    where not waiting and entity not in (select entity from gone union all select entity from suppressed))
