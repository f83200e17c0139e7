-- The triples of all proposals, where a suppression keeps only those that can be retracted.
-- reads: planned_triples, out_of_reach, unworded_proposals, triples_at_hand, graph
-- only if: out_of_reach
-- else: planned_triples
from planned_triples
where adds
    or proposal not in (select proposal from out_of_reach join unworded_proposals using (proposal)
        where scope = 'suppress')
    or (not (starts_with(s, '_:') or starts_with(o, '_:'))
        and (s, p, o) in (select (s, p, o) from triples_at_hand where g in ('', $graph)))
