-- The unlisted records that live on under another key.
-- reads: first_dropped, later_dropped
-- only if: first_dropped, later_dropped
-- columns: record bigint
select record from (from first_dropped union all from later_dropped) where cause = 'replaced'
