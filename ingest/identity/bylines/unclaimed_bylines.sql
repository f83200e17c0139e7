-- The bylines, where nobody has claimed a work.
-- reads: listed_bylines
-- per: root
-- make: view
select *, null::varchar[] as claimants from listed_bylines
