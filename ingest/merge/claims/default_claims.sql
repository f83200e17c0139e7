-- Defaults, for the entities that we make and not for those that we find. A given type, even the base class, needs
-- none.
-- reads: settled_claims, root_entities, ledger, shape_fields, term_names
-- per: root
with substitutes as (
    select f.kind, entity, f.field, arg_min(coalesce(name, value), (c.field = 'type', precedence, value)) as value
    from (select kind, field, unnest(default_from) as other from shape_fields) f
    join settled_claims c on c.kind = f.kind and c.field = other
    left join term_names on term = value group by all)
select distinct c.kind, c.entity, root, f.field, coalesce(s.value, fallback) as value
from settled_claims c join shape_fields f using (kind)
left join substitutes s on s.kind = c.kind and s.entity = c.entity and s.field = f.field
where c.field = 'exists' and fallback is not null
    and (c.entity not in (select entity from root_entities where typed)
        or c.entity in (select entity from ledger where field = 'exists' and written))
    and (c.entity, f.field) not in (select (entity, field) from settled_claims where field = 'type')
