-- The entities that production has, or had when we last knew. A link to one of them outlasts a change in its record.
-- reads: entities, gone
-- version: content
select entity from entities union select entity from gone
