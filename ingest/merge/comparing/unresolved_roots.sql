-- The roots that have any result but their stored rows. Such results are not kept, so these roots are dirty tomorrow.
-- reads: outcomes, moves, repairs, gone, bylines_in_question
-- only if: dirty_roots
-- columns: root varchar
select root from outcomes where outcome <> 'keep' or (field = 'exists' and w is null)
union select root from moves
union select root from repairs
union select root from gone
union select root from bylines_in_question
