-- Their values, which the reason for a hold must not quote either.
-- reads: withheld_findings
-- only if: withheld_findings
-- columns: value varchar
select distinct value from withheld_findings where value is not null
