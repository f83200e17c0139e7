-- The entities that may be edited tonight.
-- reads: outcomes, repairs
-- only if: outcomes
-- columns: entity varchar, root varchar
select entity, root from outcomes where outcome <> 'keep' or (field = 'exists' and w is null)
union select entity, root from repairs
