-- The triples of the new values, and the types and links of the nodes that are made for them.
-- reads: placed_values, new_values, value_paths, encoded, target_nodes, deepest_targets, shape_fields, shape_nodes,
--     shape_kinds, ancestry, language
-- per: root
with roles as (
    -- A value comes to one triple for each role of its field.
    from (
        select kind, field, type, form, datatype, object_class,
            unnest(['value', 'inverse', 'class', 'precision']) as role,
            unnest([predicate, inverse, if(object_class is null, null, 'rdf:type'),
                if(type = 'date', 'vivo:dateTimePrecision', null)]) as p
        from shape_fields)
    where p is not null),
needed as (
    select distinct proposal, kind, entity, node_name, tag, parent_node_name, parent_tag
    from value_paths left join deepest_targets using (kind, entity, field) where depth > coalesce(reached, 0)),
made as materialized (
    select proposal, n.kind, n.node_name, coalesce(own.node, n.name) as node, coalesce(up.node, parent_name) as parent
    from (
        select proposal, kind, node_name, parent_node_name, target_name(entity, node_name, tag) as name,
            target_name(entity, parent_node_name, parent_tag) as parent_name
        from needed) n
    left join target_nodes own on own.kind = n.kind and own.node_name = n.node_name and own.name = n.name
    left join target_nodes up on up.kind = n.kind and up.node_name = parent_node_name and up.name = parent_name),
frames as not materialized (from made join shape_nodes using (kind, node_name))
select proposal, if(role in ('inverse', 'class'), value, node) as s, p, case
    when role = 'inverse' then node
    when role = 'class' then object_class
    when role = 'precision' then case length(value)
        when 4 then 'vivo:yearPrecision' when 7 then 'vivo:yearMonthPrecision' else 'vivo:yearMonthDayPrecision' end
    when form = 'iri' then value
    when type = 'date' then literal(value || '-01-01T00:00:00'[length(value) - 3:]) || '^^<' || datatype || '>'
    when datatype is not null and datatype <> 'xsd:string' then literal(html) || '^^<' || datatype || '>'
    when form = 'tagged' and datatype is null then literal(html) || '@' || $language
    else literal(html) end as o
from (
    select *, coalesce(encoding, value) as html
    from placed_values join roles using (kind, field) left join encoded using (type, value))
union all
-- An entity has its kind's base class, unless it gets a class below that one.
select proposal, entity, 'rdf:type', base from new_values join shape_kinds using (kind)
anti join (
    select kind, entity from new_values join shape_kinds using (kind)
    where field = 'type' and (value, base) not in (select (class, above) from ancestry)) using (kind, entity)
where field = 'exists' and base is not null
union all select proposal, parent, predicate, node from frames
union all select proposal, node, inverse, parent from frames where inverse is not null
union all select proposal, node, 'rdf:type', unnest(classes) from frames
