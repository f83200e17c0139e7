-- The sources that would remove or rewrite more roots than their limits allow. A retired one has the usual limits.
-- reads: risky, accepted, source_settings, records, replaced_records, last_records, all_ledger, earlier_links
-- only if: risky
-- columns: source varchar, rewritten bigint, before bigint, tonight bigint
with counted as (
    select source, count(distinct root) as rewritten, (select count(*) from last_records r
        where r.source = risky.source) as last
    from risky anti join accepted using (proposal) where source is not null group by source),
suspects as materialized (
    select source, rewritten, last, absent, coalesce(limit_share, 0.2) as share from counted
    left join source_settings using (source)
    where rewritten > greatest(coalesce(limit_records, 10), share * last)),
owned as (
    select source, count(*) as owned from all_ledger semi join suspects using (source)
    where field = 'exists' and entity = root and entity in (select entity from earlier_links where not fill_only)
    group by source),
listed as (
    select source, count(*) as listed, count(*) filter (inputs > 0) as read
    from records semi join suspects using (source) anti join replaced_records using (record) group by source)
select source, rewritten, coalesce(nullif(greatest(last, owned), 0), listed, 0) as before,
    coalesce(if(absent = 'end', read, listed), 0) as tonight
from suspects left join owned using (source) left join listed using (source)
where rewritten > share * before
