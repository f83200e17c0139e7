-- The snapshot's triples under the preconditions.
-- reads: preconditions, triples_at_hand
-- only if: preconditions
-- columns: s varchar, p varchar, o varchar
select s, p, o from triples_at_hand where (s, p) in (select (node, p) from preconditions)
union select s, p, o from triples_at_hand where s in (select node from preconditions where p = '')
union select s, p, o from triples_at_hand where o in (select node from preconditions where p = '')
