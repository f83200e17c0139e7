-- The entities in which B, W and P are not simply equal. The others, nearly all, need no closer look.
-- reads: wanted, ledger, facts, repairs, root_gone
-- per: root
-- only if: dirty_roots
-- columns: kind varchar, entity varchar, root varchar
with differing as (
    select kind, entity, coalesce(w.root, b.root) as root
    from wanted w full join ledger b using (kind, entity, field, value)
    where w.root is null or b.root is null or w.source is distinct from b.source
    union all
    select kind, entity, root from ledger
    anti join (from facts where not other_language) using (kind, entity, field, value)
    union all
    select kind, entity, root from repairs)
from (select kind, entity, max(root) as root from differing group by all)
anti join root_gone using (kind, entity)
anti join (from ledger where root in (select entity from root_gone)) using (kind, entity)
