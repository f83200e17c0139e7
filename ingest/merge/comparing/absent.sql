-- The bases that production lacks, each with the date of the first dump that was without it.
-- reads: outcomes, gone, last_absent, dump
-- only if: outcomes, gone
-- columns: entity varchar, root varchar, field varchar, value varchar, dump varchar
with lacking as (
    select entity, root, field, b as value from outcomes where b is not null and p is null and outcome <> 'keep'
    union
    select entity, root, 'exists', 'yes' from gone)
select lacking.*, coalesce(dump, $dump) as dump from lacking left join last_absent using (entity, root, field, value)
where $dump <> ''
