-- The keys under which a source lists two things. What refers to such a key may mean either, and so waits.
-- reads: source_findings
-- only if: source_findings
-- columns: source varchar, kind varchar, key varchar
select distinct source, kind, key from source_findings where rule = 'mixed'
