-- The names by which the history knows suppressed people.
-- reads: names, suppressed
-- only if: suppressed
-- columns: name varchar
select distinct concat_ws(', ', family_name, given_name) as name from names semi join suppressed using (entity)
