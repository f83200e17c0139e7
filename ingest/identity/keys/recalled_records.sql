-- Last night's records. Of a source that was held, those of its last good reading count as listed: they have no `seen`.
-- reads: last_records
-- only if: last_records
-- else: last_records
with unread as (select source, max(seen) as seen from last_records group by source having count(seen) = count(*))
select r.* replace (if(u.source is null, r.seen, null) as seen) from last_records r
left join unread u using (source, seen)
