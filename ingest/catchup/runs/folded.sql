-- The changes that tonight's ledger takes in: production has them, or will once their run is finished.
-- reads: reviewed_journal
-- only if: reviewed_journal
-- columns: run integer, change varchar
select run, change from reviewed_journal where status in ('sending', 'written', 'exported')
