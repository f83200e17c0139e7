-- The entities that tonight's proposals, questions and findings name, and all that may be part of their names.
-- reads: unworded_proposals, edits, final_outcomes, gone, merges, match_candidates, bylines_in_question, entities,
--     links, shape_fields, shape_targets
with naming_kinds as (
    select target as kind from shape_targets join shape_fields using (kind, field) where describes is not null)
select unnest([entity, root]) as entity from unworded_proposals
union select unnest(list_append(old, new)) from edits
semi join (from shape_fields where form = 'iri') using (kind, field)
union select unnest([entity, w, b] || ps) from final_outcomes
where outcome in ('conflict', 'edited', 'found') and not fits
union select entity from gone
union select keep from merges
union select candidate from match_candidates
union select root from bylines_in_question
union select entity from entities semi join naming_kinds using (kind)
union select entity from links semi join naming_kinds using (kind)
