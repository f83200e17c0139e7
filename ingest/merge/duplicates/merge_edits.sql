-- The edits of the merges, with the bases that they move.
-- reads: merges, moving_values, ledger_at_hand
-- only if: merges
-- columns: as in edits
select m.proposal, m.proposal as plain, m.kind, m.entity, coalesce(l.root, m.root) as root, m.field, 'merge' as scope,
    old, new, null::varchar as source, l.value as base, coalesce(written, false) as base_written,
        l.source as base_source,
    false as asks, false as fill_only, false as undoes, 'merged by a curator' as rule
from moving_values m
left join ledger_at_hand l on l.kind = m.kind and l.entity = m.entity and l.field = m.field
    and (list_contains(old, l.value) or new is null and m.entity in (select lose from merges))
