-- Every triple that touches one of them.
-- reads: triples_at_hand, edited_nodes
select s, p, o from triples_at_hand where s in (select node from edited_nodes)
union
select s, p, o from triples_at_hand where o in (select node from edited_nodes)
