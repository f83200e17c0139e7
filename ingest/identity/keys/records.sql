-- Tonight's records, without the day of their sighting, so that a new day is no change to the steps that read them.
-- reads: listed_records
-- version: content
select * exclude (seen) from listed_records
