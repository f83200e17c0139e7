-- The findings on those records, on the entries of a suppressed person's own record, and on their iDs that a harvest
-- could not fetch.
-- reads: all_findings, silenced_keys, names, suppressions
-- only if: suppressions
-- columns: as in findings
from all_findings f
where (source, kind, key) in (select (source, kind, key) from silenced_keys)
    or (contains(key, '/') and (source, 'people', split_part(key, '/', 1)) in (select (source, kind, key)
        from silenced_keys))
    or (key is null and exists (
        from (select orcid from names union select value from suppressions where type = 'orcid')
        where contains(upper(f.value), right(orcid, 19))))
