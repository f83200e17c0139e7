-- The records that have followed a merged entity to its survivor, each with the entity that it had before.
-- reads: redirects, last_links, last_moved_links
-- only if: redirects, last_moved_links
-- columns: record bigint, former varchar
select record, entity as former from last_links semi join redirects using (entity)
union from last_moved_links
