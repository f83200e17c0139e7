-- The proposals that remove or rewrite and that nobody has reviewed, whichever night first made them.
-- reads: unworded_proposals, question_verdicts, edits, repairs
-- only if: unworded_proposals
-- columns: proposal bigint, root varchar, source varchar
select distinct proposal, root, unnest([source, base_source]) as source from unworded_proposals
where rewrites and not (asks or fill_only or undoes or scope = 'suppress')
    and proposal not in (select proposal from question_verdicts where verdict <> 'pending')
    and proposal not in (select proposal from edits semi join repairs using (entity, field) where new is not null)
