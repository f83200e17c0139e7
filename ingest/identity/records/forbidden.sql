-- The pairs of record and entity that a curator has called different, as the matcher takes them.
-- reads: record_answers
-- only if: record_answers
-- columns: id varchar, match varchar
select subject as id, target as match from record_answers where answer = 'different'
