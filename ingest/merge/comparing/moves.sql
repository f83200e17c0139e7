-- The bases that move without a write: to a value that production has or a curator has waived, or to another source.
-- reads: final_outcomes
-- only if: final_outcomes
-- columns: root varchar, kind varchar, entity varchar, field varchar, b varchar, w varchar, outcome varchar,
--     source varchar
select root, kind, entity, field, b, w, outcome, source from final_outcomes
where outcome in ('found', 'forget')
    or (outcome in ('keep', 'edited') and w is not null and b is not null and source is distinct from base_source)
