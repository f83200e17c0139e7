-- The detached nodes, and all below them.
-- reads: detached, lineage
-- only if: detached
-- columns: kind varchar, entity varchar, node varchar
select distinct l.kind, l.entity, l.node from lineage l
join detached d on d.kind = l.kind and d.entity = l.entity and d.node = l.above
