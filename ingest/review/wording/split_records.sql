-- The entities that a curator has split from a record, each with that record's source.
-- reads: followed_answers, links, unworded_proposals
-- only if: answers
-- columns: entity varchar, source varchar
select target as entity, source from followed_answers join links on record = try_cast(subject as bigint)
where type = 'split' and target in (select root from unworded_proposals)
