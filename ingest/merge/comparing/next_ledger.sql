-- The roots' rows of the ledger, as they are saved.
-- reads: ledger, moves, deleted_parts
-- per: root
-- only if: moves, deleted_parts
-- else: ledger
select l.* replace (if(m.entity is null, l.source, m.source) as source)
from ledger l left join (select kind, entity, field, b as value, outcome, source
    from moves) m using (kind, entity, field, value)
where coalesce(outcome not in ('found', 'forget'), true) and entity not in (from deleted_parts)
union all
select kind, entity, root, field, w, source, false, null from moves where outcome = 'found'
