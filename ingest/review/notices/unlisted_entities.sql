-- The entities that stay in VIVO although their source has dropped them. People are left out: it is usual for a leaver
-- to keep positions and works, and their leaving is a change.
-- reads: earlier_links, present_records, entities, links, leaving
-- only if: earlier_links
-- columns: kind varchar, entity varchar, source varchar, key varchar
select kind, entity, min(source) as source, arg_min(key, (source, key)) as key
from earlier_links anti join present_records using (record)
where not fill_only and kind <> 'people' and entity in (select entity from entities)
    and entity not in (select entity from links where not fill_only union all select entity from leaving)
group by kind, entity
