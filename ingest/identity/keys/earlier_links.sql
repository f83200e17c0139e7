-- Last night's links, under their holders' keys of tonight.
-- reads: recalled_links, key_moves
-- only if: key_moves
-- else: recalled_links
select l.* replace (coalesce(now, record) as record, coalesce(m.key, l.key) as key)
from recalled_links l left join key_moves m using (record)
