-- The names that production gives its entities in other languages than the site's.
-- reads: all_facts, shape_kinds
-- version: content
select distinct kind, entity, value as name from all_facts join shape_kinds using (kind)
where other_language and value is not null and field in ('label', label_field) and joins = [] and part_of is null
    and (kind <> 'people' or field = 'label')
