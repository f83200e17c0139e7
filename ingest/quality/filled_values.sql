-- The values in production that were made up to fill a gap.
-- reads: filled_fields, last_cells, last_links, all_facts
-- only if: filled_fields
-- columns: kind varchar, field varchar, entity varchar
-- version: content
select distinct g.kind, g.field, entity
from filled_fields g join last_links using (source)
join last_cells c on c.record = last_links.record and c.field = 'filled:' || g.field
semi join all_facts f on f.entity = last_links.entity and f.field = g.field and f.value = c.value
