-- The cells of the records that mentions stand for.
-- reads: mentioned, mentions
select target as record, detail as field, '' as detail, 1 as n, max(value) as value
from mentioned join mentions using (record, field, n) group by target, mentioned.detail, lower(value)
