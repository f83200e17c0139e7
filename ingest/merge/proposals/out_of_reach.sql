-- The proposals that would silently do nothing, since they retract from another graph or on a blank node.
-- reads: planned_triples, triples_at_hand, graph
-- only if: retracted, far_reaching
-- columns: proposal bigint, reason varchar
select proposal, min(if(g in ('', $graph), 'it is on a blank node', 'it lies in the graph ' || g)) as reason
from (from planned_triples where not adds)
anti join (from planned_triples where adds and present) using (proposal, s, p, o)
join triples_at_hand using (s, p, o)
where g not in ('', $graph) or starts_with(s, '_:') or starts_with(o, '_:')
group by proposal
