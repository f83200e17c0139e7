-- Every triple that touches a removed node.
-- reads: removed_nodes, triples_at_hand
-- only if: removed_nodes
-- columns: proposal bigint, s varchar, p varchar, o varchar
select proposal, s, p, o from removed_nodes join triples_at_hand on s = node
union
select proposal, s, p, o from removed_nodes join triples_at_hand on o = node
