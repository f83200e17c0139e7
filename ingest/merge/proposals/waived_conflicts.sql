-- The conflicts that are settled for VIVO.
-- reads: field_edits, question_verdicts
-- only if: judged_proposals
-- columns: kind varchar, entity varchar, scope varchar
select distinct kind, entity, scope from field_edits
where asks and proposal in (select proposal from question_verdicts where verdict = 'rejected')
