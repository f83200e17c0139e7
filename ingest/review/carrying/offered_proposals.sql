-- The proposals to save. One that is `offered` is in the pending files, which someone may load by hand.
-- reads: proposals, review_status
-- make: view
select *, proposal in (select proposal from review_status where status in ('pending', 'approved')) as offered
from proposals
