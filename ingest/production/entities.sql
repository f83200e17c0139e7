-- Production's entities, but for parts such as authorships.
-- reads: all_entities, shape_kinds
select kind, entity from all_entities where kind in (select kind from shape_kinds where part_of is null)
