-- Each root's records. Only an `active` one says anything new.
-- reads: links, spared_links, records_to_resolve, gone, suppressed
-- slice: root
-- stands for: cells_to_resolve
select entity as root, record, l.source, l.kind, l.key, l.fill_only, waiting, precedence, mapped, content,
    not waiting and entity not in (select entity from gone union all select entity from suppressed) as active
from links l join records_to_resolve using (record) anti join spared_links using (record)
union all
select entity, record, source, kind, key, false, true, precedence, [], 0, false from spared_links
