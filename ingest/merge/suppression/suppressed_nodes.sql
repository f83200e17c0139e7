-- The nodes to remember, in case some of them cannot be removed.
-- reads: removed_nodes
-- only if: removed_nodes
-- columns: person varchar, node varchar
select distinct person, node from removed_nodes
