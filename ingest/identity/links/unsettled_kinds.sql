-- The kinds that have records to match, new entities to check for completeness, or keys that may have been replaced.
-- reads: records_to_resolve, settled_links, anchored, lapsed
-- version: content
select distinct kind from records_to_resolve
where record not in (select record from settled_links semi join anchored using (entity)) or record in (from lapsed)
