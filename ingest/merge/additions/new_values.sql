-- The values to write. One of many on a node of its own has a `tag` for that node's name.
-- reads: writable_edits, staying_values, further_values, shape_fields
-- make: view
select proposal, root, kind, entity, field, value, node_name, turn,
    if(many and node_name <> '', value_tag(value), '') as tag
from (
    from (select proposal, root, kind, entity, field, new as value from writable_edits)
    anti join staying_values using (kind, entity, field, value)
    union all from further_values)
join shape_fields using (kind, field) where value is not null
