-- The triples of all proposals. No other proposal has a say in those of a suppression, so they go even if that one is
-- not approved. What an undo has set aside has none.
-- reads: field_triples, merge_triples, suppression_triples, undo_triples, set_aside_by_undo
-- only if: far_reaching
-- else: field_triples
from (
    from (from field_triples union all from merge_triples) anti join suppression_triples using (s, p, o)
    union all select *, false, true from suppression_triples
    union all from undo_triples)
anti join set_aside_by_undo using (proposal)
