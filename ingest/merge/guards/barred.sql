-- The proposals that cannot be applied.
-- reads: set_aside, set_aside_by_undo, out_of_reach, excesses, held_sources, unworded_proposals, proposal_triples,
--     risky, accepted, last_proposals, last_barred, entities_at_hand
-- only if: set_aside, set_aside_by_undo, out_of_reach, excesses, held_sources
-- columns: proposal bigint
from set_aside
union from set_aside_by_undo
union
-- What can be removed of a suppressed profile still is.
select proposal from out_of_reach join unworded_proposals using (proposal)
where scope <> 'suppress' or proposal not in (select proposal from proposal_triples where not adds)
union
select proposal from risky semi join excesses using (source) anti join accepted using (proposal)
union
-- A held source proposes nothing that it did not propose already, whatever has changed around it. What a curator asked
-- for goes on, and so does a journal or the like that another source's work may need.
select proposal from unworded_proposals
where source in (from held_sources union all select source from excesses) and not undoes
    and scope not in ('suppress', 'merge')
    and proposal not in (select proposal from last_proposals except from last_barred)
    and not (fill_only and entity not in (select entity from entities_at_hand))
