-- The positions in a committee or a team.
-- reads: referred, links, rows_organizations, edits, ancestry
with group_classes as (select class from ancestry where above = 'foaf:Group')
select record, entity from referred
where field = 'organization' and record in (select record from links where kind = 'positions') and entity in (
    select iri from rows_organizations where type in (from group_classes)
    union all select entity from edits where field = 'type' and new in (from group_classes))
