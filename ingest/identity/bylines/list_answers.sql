-- The answers that may bear on bylines, with those just taken back. Their subject is a byline, an identifier or a root.
-- reads: all_answers, local_people
-- lookup: subject
-- only if: all_answers
-- columns: id bigint, type varchar, subject varchar, answer varchar, target varchar, retired boolean, recent boolean,
--     target_is_local boolean
select *, target in (from local_people) as target_is_local from all_answers where recent or not retired
