-- The triples that touch those entities, their nodes old and new, and what they point at.
-- reads: all_triples, open_entities, open_nodes, outcomes, facts, shape_fields, field_paths
-- only if: all_triples
-- else: all_triples
with open_values as (
    from (select kind, entity, field, w as value, w as term from outcomes
        union all select kind, entity, field, value, term from facts)
    semi join open_entities using (entity)),
near as materialized (
    select unnest([entity, root]) as node from open_entities
    union select node from open_nodes
    union select target_name(entity, x.node_name, if(many and per_value, value_tag(value), ''))
        from open_values join field_paths x using (kind, field) join shape_fields using (kind, field)
    union select term from open_values
        semi join (from shape_fields where type = 'reference' or object_class is not null) using (kind, field))
from all_triples where s in (from near) or o in (from near)
