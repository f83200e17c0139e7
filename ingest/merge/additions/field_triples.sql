-- The triples of the writable edits.
-- reads: retracted, added, already_there
-- make: view
select *, false as adds, true as present from retracted
union all
select proposal, s, p, o, true, coalesce(present, false) from added left join already_there using (s, p, o)
