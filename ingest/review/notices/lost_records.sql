-- How many input records of each source were skipped or rejected.
-- reads: findings
-- only if: findings
-- columns: source varchar, level varchar, records bigint
select source, level, sum(records)::bigint as records from findings where records > 0 group by all
