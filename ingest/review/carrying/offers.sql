-- The earlier offers that production may yet come to show.
-- reads: judged_offers, unworded_proposals, offered_nights
-- only if: judged_offers
-- columns: as in edits, age integer
select * exclude (done, undone) replace (coalesce(age, 0) + 1 as age)
from judged_offers anti join unworded_proposals using (proposal)
where not done and coalesce(age, 0) < $offered_nights
