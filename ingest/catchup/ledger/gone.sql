-- The entities whose type someone has removed from production.
-- reads: ledger_entities, all_entities
-- only if: ledger_entities
-- else: ledger_entities
-- version: content
from ledger_entities anti join all_entities using (kind, entity)
