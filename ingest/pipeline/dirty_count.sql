-- How many roots tonight looks at.
-- reads: dirty_roots
select count(*) as roots from dirty_roots
