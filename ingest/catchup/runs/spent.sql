-- The proposals that have reached production since last night.
-- reads: edits_to_fold, judged_offers
-- only if: edits_to_fold, taken_offers
-- columns: proposal bigint, plain bigint, undoes boolean
select distinct proposal, plain, undoes from edits_to_fold where taken
union all
select distinct proposal, plain, false from judged_offers where done
