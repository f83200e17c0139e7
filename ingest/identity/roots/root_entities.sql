-- Each root's entities in production. One that is being restored is there although it is not `typed`.
-- reads: all_entities, untyped, all_facts
-- slice: root
-- stands for: all_facts
select root, kind, entity, fingerprint, true as typed from all_entities
union all
select entity, kind, entity, bit_xor(quick_hash(concat(field, node, term))), false
from all_facts semi join (from untyped anti join all_entities using (kind, entity)) using (kind, entity)
group by kind, entity
