-- The entities that the ledger knows.
-- reads: all_ledger
-- only if: all_ledger
-- columns: kind varchar, entity varchar, root varchar, source varchar, run integer
select kind, entity, root, source, run from all_ledger where field = 'exists'
