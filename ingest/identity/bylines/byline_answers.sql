-- The answers on each byline, given for it or for everything with its identifier.
-- reads: listed_bylines, list_answers
-- per: root
-- only if: list_answers
-- columns: byline bigint, id bigint, answer varchar, target varchar, target_is_local boolean
select byline, id, answer, target, target_is_local
from (select byline, unnest([byline::varchar, lower(orcid), lower(email)]) as subject from listed_bylines)
join list_answers using (subject)
where type in ('author', 'always') and not retired
