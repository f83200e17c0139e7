-- The people whom each byline is known not to be.
-- reads: bylines, byline_answers, vetoes, list_answers
-- per: root
-- only if: vetoes, list_answers
-- columns: byline bigint, person varchar
select byline, target as person from byline_answers where answer = 'different'
union select byline, person from bylines join vetoes using (root)
union select byline, target from bylines join list_answers on subject = root where type = 'not-theirs' and not retired
