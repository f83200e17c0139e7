-- The values that edits may have to do with.
-- reads: all_facts, all_respelled
-- only if: far_reaching
-- else: facts
select f.* replace (coalesce(r.value, f.value) as value) from all_facts f
left join all_respelled r using (entity, field, term)
