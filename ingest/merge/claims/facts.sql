-- Production's values, as they are compared.
-- reads: mirrored_facts, respelled
-- per: root
-- only if: respelled
-- else: mirrored_facts
select f.* replace (coalesce(r.value, f.value) as value)
from mirrored_facts f left join respelled r using (entity, field, term)
