-- The sources that list each entity.
-- reads: links
select distinct entity, source from links where not fill_only
